#include "convert/export.h"

#include <stdlib.h>

#include "base/notify.h"

#include "convert/naming.h"
#include "files/compressor.h"
#include "formats/table.h"
#include "log/exported.h"
#include "spill/sort_key.h"

#define PROGRESS_EVERY 16384
#define LONGEST_RUN (16 * CM_KIB)

bool cm_export_format(const char *name, cm_input_format *format, cm_error *err)
{
    cm_text stem;
    bool packed = cm_packing_of_name(name, &stem) != CM_PACK_NONE;
    const char *dot = memrchr(stem.bytes, '.', stem.length);
    cm_text ending = {dot, dot ? (size_t)(stem.bytes + stem.length - dot) : 0};
    if (cm_text_equal_folded(ending, cm_text_of(".csv")))
        *format = CM_FORMAT_CSV;
    else if (cm_text_equal_folded(ending, cm_text_of(".xes")))
        *format = CM_FORMAT_XES;
    else if (!packed && (cm_text_equal_folded(ending, cm_text_of(".h5")) ||
                         cm_text_equal_folded(ending, cm_text_of(".hdf5"))))
        *format = CM_FORMAT_STORE;
    else if (!packed && cm_text_equal_folded(ending, cm_text_of(".parquet")))
        *format = CM_FORMAT_PARQUET;
    else
        return cm_fail_usage(
            err,
            "the name after -o chooses the format, and %s names none; end it in .parquet, .h5, .csv or .xes, "
            "the last two also with .gz or .zst",
            name);
    return true;
}

bool cm_export_init(cm_export *export, cm_export_plan plan, cm_error *err)
{
    const size_t columns = plan.schema->column_count;
    *export = (cm_export){.plan = plan,
                          .traits = {.schema = plan.schema,
                                     .types = cm_formats[plan.format].traces,
                                     .codes = cm_formats[plan.format].ordered_cases},
                          .carried = cm_allocate(columns, sizeof *export->carried, err),
                          .sort = cm_sort_new(plan.space),

                          .places = cm_allocate(columns, sizeof *export->places, err)};
    return cm_traits_init(&export->traits, err);
}

void cm_export_free(cm_export *export)
{
    cm_traits_free(&export->traits);
    cm_dictionary_free(&export->columns);
    free(export->carried);
    cm_sort_free(&export->sort);
    cm_buffer_free(&export->key);
    cm_buffer_free(&export->run);
    cm_buffer_free(&export->changes);
    cm_buffer_free(&export->last_cells);
    free(export->places);
}

/* Otherwise each event is a run by itself. */
static bool keeps_cases_together(const cm_export *export)
{
    return !cm_formats[export->plan.format].table || export->plan.options->sort == CM_SORT_CASE;
}

/* For the run that starts at this event. No two have one key. */
static bool make_key(cm_export *export, const cm_block *block, size_t i, cm_error *err)
{
    const cm_sort_order order = export->plan.options->sort;
    const bool by_case = keeps_cases_together(export);
    const cm_text id = cm_block_id(block, block->cases[i]);
    export->key.length = 0;
    if (!cm_buffer_reserve(&export->key, 2 * id.length + 3 * sizeof(uint64_t), err))
        return false;
    char *at = export->key.bytes;
    if (order == CM_SORT_TIME)
        at = cm_key_put_number(at, cm_unsigned_order(by_case ? export->case_start : block->starts[i]));
    if (order == CM_SORT_CASE)
        at = cm_key_put_text(at, id);
    at = cm_key_put_number(at,
                           order == CM_SORT_INPUT && !by_case ? block->positions[i] : export->case_position);
    /* A key sorts before the longer ones that start with it. */
    if (export->place > 1 && (by_case || order != CM_SORT_INPUT))
        at = cm_key_put_number(at, export->place);
    export->key.length = (size_t)(at - export->key.bytes);
    return true;
}

/* Finds what is new in an event's cells, and shows it to the traits. */
CM_INLINE bool take_cells(cm_export *export, const cm_block *block, size_t i, bool compares, cm_text *changes,
                          cm_error *err)
{
    *changes = cm_block_span(block, block->cells[i]);
    if (compares) {
        const cm_text before =
            i ? cm_block_span(block, block->cells[i - 1]) : cm_buffer_text(&export->last_cells);
        if (!cm_find_changes(block->schema, before, *changes, &export->changes, err))
            return false;
        *changes = cm_buffer_text(&export->changes);
    }
    return !changes->length || cm_traits_add_cells(&export->traits, *changes, compares, err);
}

/* Moves *next past the events of the run. */
static bool take_run(cm_export *export, const cm_block *block, size_t index, size_t *next, cm_error *err)
{
    const bool by_case = keeps_cases_together(export);
    const size_t first = *next, case_end = block->firsts[index + 1], end = by_case ? case_end : first + 1;
    cm_buffer *run = &export->run;
    if (!make_key(export, block, first, err) || !cm_event_run_begin(run, block, index, export->place, err))
        return false;
    size_t i = first;
    do {
        cm_text changes;
        if (!take_cells(export, block, i, by_case && export->place > 1, &changes, err) ||
            !cm_event_run_add(run, block, i, i == first ? cm_block_span(block, block->cells[i]) : changes,
                              err))
            return false;
        export->place++;
    } while (++i < end && run->length < LONGEST_RUN);
    if (i == case_end && block->closes)
        cm_event_run_close(run);
    *next = i;
    return cm_sort_add(&export->sort, (cm_pair){cm_buffer_text(&export->key), cm_buffer_text(run)}, err);
}

static bool take(void *context, const cm_block *block, cm_error *err)
{
    cm_export *export = context;
    export->events += block->count;
    export->cases += cm_block_closed(block);
    cm_traits_add_events(&export->traits, block);
    for (size_t index = 0, i = 0; index < block->case_count; index++) {
        if (block->opens) {
            export->place = 1;
            export->case_start = block->starts[i];
            export->case_position = block->positions[i];
        }
        while (i < block->firsts[index + 1])
            if (!take_run(export, block, index, &i, err))
                return false;
    }
    const cm_text last = cm_block_span(block, block->cells[block->count - 1]);
    export->last_cells.length = 0;
    return block->closes || cm_buffer_append(&export->last_cells, last.bytes, last.length, err);
}

cm_block_sink cm_export_sink(cm_export *export)
{
    return (cm_block_sink){take, export};
}

static bool settle_columns(cm_export *export, cm_error *err)
{
    const cm_schema *schema = export->plan.schema;
    uint32_t count = 0;
    for (uint32_t column = 0; column < schema->column_count; column++) {

        export->places[column] = CM_NO_ID;
        if (cm_is_converted(schema, column) &&
            (schema->columns[column].declared || export->traits.columns[column].filled)) {
            export->places[column] = count;
            export->carried[count++] = column;
        }
    }
    if (count > CM_MAX_COLUMNS - CM_EXPORT_FURTHER - 1)
        return cm_fail(
            err,
            "the converted log would have more than the limit of %d columns; name those you need with --keep",
            CM_MAX_COLUMNS);
    return cm_name_columns(schema, export->carried, count, export->plan.format, &export->columns, err);
}

bool cm_export_finish(cm_export *export, cm_error *err)
{
    cm_team *team = export->plan.space.team;
    cm_team_sum(team, &export->events, 1);
    cm_team_sum(team, &export->cases, 1);
    if (cm_traits_merge(&export->traits, team, err))
        settle_columns(export, err);
    return cm_team_agree(team, err) && cm_sort_finish(&export->sort, err);
}

bool cm_export_next_run(cm_export *export, cm_event_run *run, cm_error *err)
{
    cm_pair pair;
    if (!cm_ok(err) || !cm_sort_next(&export->sort, &pair, err)) {
        cm_sort_free(&export->sort);
        return false;
    }
    if (++export->taken % PROGRESS_EVERY == 0)
        cm_notify_share(export->plan.observer, "writing", export->taken, export->sort.received,
                        export->plan.input_bytes);
    *run = cm_event_run_open(pair.value);
    return true;
}
