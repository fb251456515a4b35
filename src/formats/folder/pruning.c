#include "formats/folder/pruning.h"

#include "base/number.h"

#include "formats/columns/layout.h"
#include "formats/folder/partition.h"
#include "options/words.h"

/* --where comes after --dedupe, so a row that it drops can take its twin in another partition along. */
bool cm_pruning_applies(const cm_entries *entries, const cm_options *options, cm_partition_filter filter)
{
    for (size_t i = 0; filter.rules_out && !options->dedupe && i < entries->count; i++)
        if (entries->items[i].details.partition)
            return true;
    return false;
}

/* Whether rows have the key's value as it stands, which they do not under --rename if it is their activity.
 */
static bool has_key_as_it_is(const cm_layout *layout, const cm_options *options, cm_text key)
{
    const cm_header *header = layout->header;
    for (size_t column = header->count - header->key_count; column < header->count; column++)
        if (cm_text_same_name(cm_header_name(header, column), key))
            return !options->rename || !cm_columns_play(&layout->columns, CM_ROLE_ACTIVITY, column);
    return false;
}

bool cm_pruning_judge(cm_input_entry *entry, const cm_options *options, cm_partition_filter filter,
                      cm_error *err)
{
    const cm_input input = cm_entry_input(entry);
    cm_source *source = entry->refusal ? NULL : cm_source_open(&input, options, NULL, &(cm_error){0});
    const bool has_header = source && source->header.count;
    cm_layout layout;
    if (has_header) {
        cm_layout_find(source, options, &layout, &(cm_error){0});
        /* A join may bring the column, which this file's header does not show yet. */
        entry->state.may_pair =
            (options->lifecycle == CM_LIFECYCLE_AUTO || options->lifecycle == CM_LIFECYCLE_PAIR) &&
            (options->lifecycle_column || cm_layout_role(&layout, CM_ROLE_LIFECYCLE)->count);
    }

    cm_partition partition;
    cm_partition_read(entry->details.partition, &partition, err);
    for (size_t i = 0; i < partition.keys.count && cm_ok(err); i++) {
        const cm_text key = cm_header_name(&partition.keys, i);
        if (!has_header || has_key_as_it_is(&layout, options, key))
            entry->state.is_ruled_out |=
                filter.rules_out(filter.context, key, cm_header_name(&partition.values, i), err);
    }
    cm_partition_free(&partition);
    cm_source_close(source);
    return cm_ok(err);
}

bool cm_prune(cm_entries *entries, cm_words *notices, cm_error *err)
{
    const size_t count = entries->count;
    size_t ruled_out = 0;
    bool may_pair = false;
    for (const cm_input_entry *entry = entries->items; entry < entries->items + count; entry++) {
        ruled_out += entry->state.is_ruled_out;
        may_pair |= entry->state.may_pair;
    }
    if (ruled_out == 0)
        return true;
    if (may_pair)
        return cm_words_print(notices, err,
                              "--where rules out %s of %s files, but all are read, since a start may pair "
                              "with a completion in another; "
                              "--lifecycle all or complete leaves them out",
                              cm_show_count(ruled_out).text, cm_show_count(count).text);
    if (ruled_out == count)
        return cm_fail(err,
                       "--where leaves no events: it rules out all %s files by their folders, such as %s",
                       cm_show_count(count).text, entries->items[0].path);

    entries->count = 0;
    for (cm_input_entry *entry = entries->items; entry < entries->items + count; entry++)
        if (entry->state.is_ruled_out)
            cm_entry_free(entry);
        else
            entries->items[entries->count++] = *entry;
    return cm_words_print(notices, err,
                          "--where rules out %s of %s files by their folders, so those are not read",
                          cm_show_count(ruled_out).text, cm_show_count(count).text);
}
