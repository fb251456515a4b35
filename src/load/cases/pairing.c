#include "load/cases/pairing.h"

#include "base/memory.h"
#include "load/cases/order.h"

#include <stdlib.h>

#define NO_ROW UINT32_MAX

typedef struct {
    uint32_t first, last; /* the second is stale while the first is NO_ROW */
} row_list;

/* It is free unless it belongs to the case at hand, so the table needs no clearing between cases. */
typedef struct cm_work_queue {
    uint32_t case_index, example; /* the second is the offset of a record of its instance */
    row_list starts;
} work_queue;

typedef struct {
    cm_pairing *pairing;
    cm_lifecycle_ledger *ledger;
    cm_grouping *grouping;
    size_t mask;
    uint32_t
        *last_rests; /* by the row of a start: the latest of its suspensions and resumptions, or NO_ROW */
} walk;

static bool is_same_instance(const cm_case_rules *rules, const char *a, const char *b)
{
    return cm_row_activity(rules, a) == cm_row_activity(rules, b) &&
           cm_record_field(a, rules->layout.trace) == cm_record_field(b, rules->layout.trace) &&
           (rules->schema->instance == CM_NO_ID ||
            cm_text_equal(cm_row_instance(rules, a), cm_row_instance(rules, b)));
}

static work_queue *queue_of(const walk *w, size_t row)
{
    const cm_case_rules *rules = w->ledger->rules;
    const char *record = cm_grouping_row(w->grouping, row);
    uint64_t hash = cm_row_activity(rules, record) + (cm_record_field(record, rules->layout.trace) << 20);
    if (rules->schema->instance != CM_NO_ID)
        hash += cm_padded_hash(cm_row_instance(rules, record));
    for (size_t at = cm_fold_product(hash, UINT64_C(0x9e3779b97f4a7c15));; at++) {
        work_queue *queue = &w->pairing->queues[at & w->mask];
        if (queue->case_index != w->grouping->cases[row])
            *queue = (work_queue){w->grouping->cases[row], w->grouping->offsets[row], {NO_ROW, NO_ROW}};
        else if (!is_same_instance(rules, record, w->grouping->records.bytes + queue->example))
            continue;
        return queue;
    }
}

static void enqueue(const walk *w, row_list *list, uint32_t row)
{
    *(list->first == NO_ROW ? &list->first : &w->pairing->next[list->last]) = row;
    list->last = row;
    w->pairing->next[row] = w->last_rests[row] = NO_ROW;
}

/* The rests of a start form a ring through `next`, so that its latest leads to its earliest. */
static void add_rest(const walk *w, uint32_t start, uint32_t row)
{
    uint32_t *next = w->pairing->next, latest = w->last_rests[start];
    next[row] = latest == NO_ROW ? row : next[latest];
    if (latest != NO_ROW)
        next[latest] = row;
    w->last_rests[start] = row;
    w->last_rests[row] = w->grouping->offsets[row]; /* which is about to be dropped */
}

/* Moves *end to a copy that has the start's rests. */
static bool attach_rests(const walk *w, uint32_t start, size_t *end, cm_error *err)
{
    cm_buffer *records = &w->grouping->records;
    uint32_t rest = w->last_rests[start];
    do {
        rest = w->pairing->next[rest];
        cm_rests_add(&w->pairing->rests, w->ledger->rules, records->bytes + w->last_rests[rest], err);
    } while (rest != w->last_rests[start]);
    const char *original = records->bytes + *end;
    *end = records->length;
    return cm_rests_close(&w->pairing->rests, w->ledger->rules, original, records, err);
}

static bool end_work(const walk *w, row_list *starts, uint32_t row, cm_error *err)
{
    const uint32_t start = starts->first;
    size_t end = w->grouping->offsets[row];
    starts->first = w->pairing->next[start];
    if (CM_UNLIKELY(w->last_rests[start] != NO_ROW) && !attach_rests(w, start, &end, err))
        return false;
    cm_pair_up(w->ledger, cm_grouping_row(w->grouping, start), w->grouping->records.bytes + end);
    return true;
}

/* Returns whether the row is an event. */
static bool take_row(const walk *w, uint32_t row, cm_error *err)
{
    const char *record = cm_grouping_row(w->grouping, row);
    const cm_transition_kind kind = cm_row_kind(w->ledger->rules, record);
    if (kind == CM_KIND_OTHER || w->ledger->rules->lifecycle != CM_LIFECYCLE_PAIR)
        return cm_keep_alone(w->ledger, record);
    row_list *starts = &queue_of(w, row)->starts;
    if (kind == CM_KIND_START) {
        enqueue(w, starts, row);
        cm_keep_start(w->ledger, record);
        return true;
    }
    if (starts->first == NO_ROW)
        return cm_keep_alone(w->ledger, record);
    if (cm_kind_ends_work(kind)) {
        end_work(w, starts, row, err);
    } else {
        add_rest(w, starts->first, row);
        cm_leave_out(w->ledger, record);
    }
    return false;
}

static bool prepare(walk *w, cm_error *err)
{
    const cm_grouping *grouping = w->grouping;
    cm_pairing *pairing = w->pairing;
    size_t largest = 0;
    for (size_t c = 0; c < grouping->case_count; c++)
        largest = CM_MAX(largest, grouping->firsts[c + 1] - grouping->firsts[c]);
    w->mask = cm_power_of_two_at_least(2 * largest) - 1;
    if (!CM_RESERVE(pairing->queues, pairing->queue_capacity, w->mask + 1, err) ||
        !CM_RESERVE(pairing->next, pairing->next_capacity, 2 * grouping->count, err))
        return false;
    memset(pairing->queues, 0xff, (w->mask + 1) * sizeof *pairing->queues);
    w->last_rests = pairing->next + grouping->count;
    return true;
}

bool cm_pairing_apply(cm_pairing *pairing, cm_lifecycle_ledger *ledger, cm_grouping *grouping, cm_error *err)
{
    const cm_record_layout *layout = &ledger->rules->layout;
    const size_t traces = cm_grouping_count_traces(grouping, layout);
    walk w = {.pairing = pairing, .ledger = ledger, .grouping = grouping};
    if (!prepare(&w, err))
        return false;
    for (uint32_t row = 0; row < grouping->count; row++)
        if (!take_row(&w, row, err))
            grouping->offsets[row] = CM_DROPPED;
    cm_grouping_compact(grouping);
    cm_order_cases(ledger->rules, grouping); /* pairs that start together go by their ends */
    ledger->counts.left_out_cases += traces - cm_grouping_count_traces(grouping, layout);
    return cm_ok(err);
}

void cm_pairing_free(cm_pairing *pairing)
{
    free(pairing->queues);
    free(pairing->next);
    cm_buffer_free(&pairing->rests.text);
}
