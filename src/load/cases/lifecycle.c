#include "load/cases/lifecycle.h"

#include "log/cells.h"
#include "log/suspensions.h"

const char *const cm_lifecycle_names[] = {"auto", "all", "complete", "pair"};

cm_text cm_row_instance(const cm_case_rules *rules, const char *record)
{
    const cm_text cells =
        rules->schema->instance == CM_NO_ID ? (cm_text){record, 0} : cm_record_cells(&rules->layout, record);
    for (const char *at = cells.bytes; at < cells.bytes + cells.length;) {
        const cm_cell cell = cm_cell_take(&at);
        if (cell.column == rules->schema->instance)
            return cell.text;
    }
    return (cm_text){record, 0};
}

/* A pair has the resource of its end, or else that of its start, and each predicate's verdict on the end's
 * cells. */
void cm_pair_up(cm_lifecycle_ledger *ledger, char *start, const char *end)
{
    const cm_record_layout *layout = &ledger->rules->layout;
    const bool end_has_resource = cm_record_resource(end) != CM_NO_RESOURCE;
    cm_record_rename(start, cm_record_activity(end), cm_record_resource(end_has_resource ? end : start));
    if (layout->verdict) {
        const uint64_t of_start = end_has_resource ? 0 : CM_RESOURCE_VERDICTS;
        cm_store64(start + layout->verdict, (cm_load64(start + layout->verdict) & of_start) |
                                                (cm_load64(end + layout->verdict) & ~of_start));
    }
    cm_record_pair(layout, start, end - start);
    ledger->counts.pairs++;
    ledger->counts.unpaired_starts--;
}

static bool end_rest(cm_rests *rests, cm_time time, cm_error *err)
{
    const bool lasted = rests->is_resting && time > rests->since;
    rests->is_resting = false;
    return !lasted || cm_suspension_append(&rests->text, (cm_interval){rests->since, time}, err);
}

bool cm_rests_add(cm_rests *rests, const cm_case_rules *rules, const char *record, cm_error *err)
{
    if (cm_row_kind(rules, record) == CM_KIND_RESUME)
        return end_rest(rests, cm_record_start(record), err);
    rests->since = rests->is_resting ? rests->since : cm_record_start(record);
    rests->is_resting = true;
    return true;
}

bool cm_rests_close(cm_rests *rests, const cm_case_rules *rules, const char *end, cm_buffer *bytes,
                    cm_error *err)
{
    const cm_record_layout *layout = &rules->layout;
    const cm_text cells = cm_record_cells(layout, end);
    cm_buffer copy = {0}; /* apart from `bytes`, which may move */
    end_rest(rests, cm_record_end(layout, end), err);
    const size_t added = rests->text.length ? cm_plain_cell_size(rests->text.length) : 0;
    if (cm_ok(err) && cm_buffer_reserve(&copy, cm_record_room(layout, 0, cells.length + added), err)) {
        memcpy(copy.bytes, end, layout->fixed);
        char *at = cm_record_begin(layout, copy.bytes,
                                   cm_record_names(cm_record_activity(end), cm_record_resource(end)),
                                   (cm_text){end, 0}, cells.length + added);
        at = mempcpy(at, cells.bytes, cells.length);
        if (added)
            at = cm_cell_put_plain(at, rules->schema->suspensions, cm_buffer_text(&rests->text));
        cm_buffer_append(bytes, copy.bytes, (size_t)(at - copy.bytes), err);
    }
    cm_buffer_free(&copy);
    cm_rests_clear(rests);
    return cm_ok(err);
}
