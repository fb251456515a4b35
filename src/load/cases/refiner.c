#include "load/cases/refiner.h"

#include "log/detail.h"

/* Four piles and a stretch, with room to grow. */
#define BYTES_PER_ROW (6 * sizeof(cm_entry))

cm_refiner cm_refiner_new(cm_case_rules rules, cm_case_sink sink, cm_scratch *scratch, size_t memory)
{
    size_t piles = 1 + (size_t)rules.dedupe + (rules.lifecycle == CM_LIFECYCLE_PAIR ? 2 : 0);
    size_t share = memory * 7 / 8 / piles;
    return (cm_refiner){.rules = rules,
                        .memory = memory,
                        .rows = {.order = CM_BY_CONTENT, .scratch = scratch, .memory = share},
                        .starts = {.order = CM_BY_INSTANCE, .scratch = scratch, .memory = share},
                        .completions = {.order = CM_BY_INSTANCE, .scratch = scratch, .memory = share},
                        .events = {.order = CM_BY_TIME, .scratch = scratch, .memory = share},
                        .stretches = {.sink = sink,
                                      .with_details = rules.sink_wants_details,
                                      .memory = CM_MIN(memory / 8, CM_MIB)}};
}

void cm_refiner_free(cm_refiner *refiner)
{
    cm_pile_free(&refiner->rows);
    cm_pile_free(&refiner->starts);
    cm_pile_free(&refiner->completions);
    cm_pile_free(&refiner->events);
    cm_stretches_free(&refiner->stretches);
}

bool cm_refiner_begin(cm_refiner *refiner, size_t count, cm_error *err)
{
    bool large = count > refiner->memory / BYTES_PER_ROW;
    refiner->arrivals = 0;
    return cm_pile_begin(&refiner->events, large, err) &&
           (!refiner->rules.dedupe || cm_pile_begin(&refiner->rows, large, err)) &&
           (refiner->rules.lifecycle != CM_LIFECYCLE_PAIR ||
            (cm_pile_begin(&refiner->starts, large, err) &&
             cm_pile_begin(&refiner->completions, large, err)));
}

static bool add_by_transition(cm_refiner *refiner, const cm_entry *row, cm_error *err)
{
    cm_lifecycle mode = refiner->rules.lifecycle;
    uint32_t transition = row->detail.transition;
    if (mode == CM_LIFECYCLE_ALL || (mode == CM_LIFECYCLE_COMPLETE && transition == CM_COMPLETION))
        return cm_pile_add(&refiner->events, row, err);
    if (mode == CM_LIFECYCLE_PAIR && transition <= CM_START)
        return cm_pile_add(transition == CM_START ? &refiner->starts : &refiner->completions, row, err);
    refiner->counts.left_out++;
    return true;
}

bool cm_refiner_add(cm_refiner *refiner, const cm_record *record, cm_error *err)
{
    const cm_vocabulary *vocabulary = refiner->rules.vocabulary;
    cm_entry row = {cm_detail_decode(record->detail), cm_vocabulary_event(vocabulary, record)};
    row.detail.transition = vocabulary->transitions[cm_record_name(record->head, CM_TRANSITIONS)];
    if (!refiner->rules.records_have_positions)
        row.detail.position = refiner->arrivals++;
    return refiner->rules.dedupe ? cm_pile_add(&refiner->rows, &row, err)
                                 : add_by_transition(refiner, &row, err);
}

static bool drop_duplicates(cm_refiner *refiner, cm_error *err)
{
    cm_entry kept;
    bool any = false;
    for (const cm_entry *row; cm_ok(err) && (row = cm_pile_next(&refiner->rows, err)); any = true) {
        if (any && cm_entry_compare_contents(&kept, row) == 0) {
            refiner->counts.duplicates++;
            continue;
        }
        kept = *row;
        add_by_transition(refiner, row, err);
    }
    return cm_ok(err);
}

static cm_entry pair_of(const cm_entry *start, const cm_entry *completion)
{
    cm_entry pair = *completion;
    pair.event.start = start->event.start;
    if (pair.event.resource == CM_NO_RESOURCE) {
        pair.event.resource = start->event.resource;
        pair.detail.marks ^= (pair.detail.marks ^ start->detail.marks) & CM_RESOURCE_MARKS;
    }
    pair.detail.position = start->detail.position;
    pair.detail.order = start->detail.order;
    pair.detail.rows = 2;
    return pair;
}

/* First in, first out: a completion takes the earliest start that is left, if that came before it. */
static bool pair_rows(cm_refiner *refiner, cm_error *err)
{
    const cm_entry *start = cm_pile_next(&refiner->starts, err);
    const cm_entry *completion = cm_pile_next(&refiner->completions, err);
    while ((start || completion) && cm_ok(err)) {
        int order = !start ? 1 : !completion ? -1 : cm_entry_compare_instances(start, completion);
        bool paired = order == 0 && cm_entry_compare_times(start, completion) < 0;
        cm_entry event = paired ? pair_of(start, completion) : order < 0 ? *start : *completion;
        cm_pile_add(&refiner->events, &event, err);
        refiner->counts.pairs += paired;
        refiner->counts.unpaired_starts += order < 0;
        refiner->counts.unpaired_completions += order >= 0 && !paired;
        if (paired || order < 0)
            start = cm_pile_next(&refiner->starts, err);
        if (order >= 0)
            completion = cm_pile_next(&refiner->completions, err);
    }
    return cm_ok(err);
}

bool cm_refiner_finish(cm_refiner *refiner, cm_text id, cm_error *err)
{
    return (!refiner->rules.dedupe || drop_duplicates(refiner, err)) &&
           (refiner->rules.lifecycle != CM_LIFECYCLE_PAIR || pair_rows(refiner, err)) &&
           cm_stretches_deliver(&refiner->stretches, id, &refiner->events, err);
}
