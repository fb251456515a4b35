#include "load/cases/grouping.h"

#include "base/memory.h"
#include "log/trace_label.h"

#include <stdlib.h>

/* Whether a record starts a run, and whether a run starts a case, is a toss-up. So these loops always write
 * the next entry, and count it only if it turns out to be needed. */

#define DIGIT_BITS 10
#define DIGITS (1 << DIGIT_BITS)
#define LEAST_PRESORTED 256

/* A record with an id, and those without one that follow it. */
typedef struct cm_record_run {
    cm_span id;
    uint32_t found; /* the hash of its id, and later its case */
} run;

typedef struct cm_listed_record {
    uint32_t offset, owner; /* the second is its run, and later its case */
    uint32_t key;           /* its coarse start, and later its place in the case */
} listed_record;

static void free_arrays(cm_grouping *grouping)
{
    void *const arrays[] = {grouping->offsets, grouping->cases, grouping->firsts, grouping->ids,
                            grouping->listed,  grouping->spare, grouping->runs};
    for (size_t i = 0; i < CM_COUNT_OF(arrays); i++)
        free(arrays[i]);
}

bool cm_grouping_reserve(cm_grouping *grouping, size_t count, cm_error *err)
{
    if (count < grouping->capacity)
        return true;
    free_arrays(grouping);
    count += count / 4 + 2;
    grouping->offsets = cm_allocate(count, sizeof *grouping->offsets, err);
    grouping->cases = cm_allocate(count, sizeof *grouping->cases, err);
    grouping->firsts = cm_allocate(count, sizeof *grouping->firsts, err);
    grouping->ids = cm_allocate(count, sizeof *grouping->ids, err);
    grouping->listed = cm_allocate(count, sizeof *grouping->listed, err);
    grouping->spare = cm_allocate(count, sizeof *grouping->spare, err);
    grouping->runs = cm_allocate(count, sizeof *grouping->runs, err);
    grouping->capacity = cm_ok(err) ? count : 0;
    return cm_ok(err);
}

void cm_grouping_free(cm_grouping *grouping)
{
    free_arrays(grouping);
    free(grouping->slots);
    cm_buffer_free(&grouping->records);
    *grouping = (cm_grouping){0};
}

typedef struct {
    size_t runs, descents; /* the second counts the records that start before the one before */
    cm_time earliest, latest;
} census;

static census list_records(cm_grouping *grouping, cm_record_layout layout)
{
    listed_record *restrict listed = grouping->listed;
    run *restrict runs = grouping->runs;
    const char *records = grouping->records.bytes;
    census seen = {.earliest = INT64_MAX, .latest = INT64_MIN};
    cm_time before = INT64_MIN;
    for (size_t at = 0, end = grouping->records.length; at < end;
         at += cm_record_size(&layout, records + at)) {
        const cm_text id = cm_record_id(&layout, records + at);
        const cm_time start = cm_record_start(records + at);
        runs[seen.runs] =
            (run){{(uint32_t)(id.bytes - records), (uint32_t)id.length}, cm_record_hash(records + at)};
        seen.runs += id.length > 0;
        listed->offset = (uint32_t)at;
        listed++->owner = (uint32_t)seen.runs - 1;
        seen.descents += start < before;
        seen.earliest = CM_MIN(seen.earliest, start);
        seen.latest = CM_MAX(seen.latest, start);
        before = start;
    }
    grouping->count = (size_t)(listed - grouping->listed);
    return seen;
}

static cm_text text_of(const char *records, cm_span id)
{
    return (cm_text){records + id.offset, id.length};
}

/* A slot holds the first run of a case. An empty one has all bits set, so the lesser of it and a run is that
 * run, which then compares equal to itself. */
static void find_first_runs(cm_grouping *grouping, size_t run_count, size_t mask)
{
    uint32_t *restrict slots = memset(grouping->slots, 0xff, (mask + 1) * sizeof *slots);
    run *restrict runs = grouping->runs;
    const char *records = grouping->records.bytes;
    for (uint32_t i = 0; i < run_count; i++) {
        size_t at = runs[i].found & mask;
        uint32_t first = CM_MIN(slots[at], i);
        while (
            CM_UNLIKELY(!cm_padded_equal(text_of(records, runs[i].id), text_of(records, runs[first].id)))) {
            at = (at + 1) & mask;
            first = CM_MIN(slots[at], i);
        }
        runs[i].found = slots[at] = first;
    }
}

/* A run takes the number of its case's first run, which has just got the next one if it is that run itself.
 */
static void number_cases(cm_grouping *grouping, size_t run_count)
{
    run *restrict runs = grouping->runs;
    cm_span *restrict ids = grouping->ids;
    uint32_t count = 0;
    for (uint32_t i = 0; i < run_count; i++) {
        const uint32_t first = runs[i].found;
        ids[count] = runs[i].id;
        runs[i].found = count;
        runs[i].found = runs[first].found;
        count += first == i;
    }
    grouping->case_count = count;
}

static void distribute(const listed_record *from, size_t count, unsigned shift, uint32_t *places,
                       listed_record *restrict to)
{
    for (uint32_t digit = 0, place = 0; digit < DIGITS; digit++) {
        const uint32_t size = places[digit];
        places[digit] = place;
        place += size;
    }
    for (size_t i = 0; i < count; i++)
        to[places[from[i].key >> shift & (DIGITS - 1)]++] = from[i];
}

/* Sorting short cases one by one would mispredict at every other step. So where records come in no order, a
 * radix sort on the top two digits of their starts brings all of them near their places at once. */
static void presort(cm_grouping *grouping, census seen)
{
    listed_record *listed = grouping->listed;
    const uint64_t span = (uint64_t)(seen.latest - seen.earliest);
    const int dropped_bits = CM_MAX(64 - __builtin_clzll(span | 1) - 2 * DIGIT_BITS, 0);
    uint32_t low[DIGITS] = {0}, high[DIGITS] = {0};
    for (size_t i = 0; i < grouping->count; i++) {
        const uint32_t key =
            (uint32_t)((cm_record_start(grouping->records.bytes + listed[i].offset) - seen.earliest) >>
                       dropped_bits);
        listed[i].key = key;
        low[key % DIGITS]++;
        high[key / DIGITS]++;
    }
    distribute(listed, grouping->count, 0, low, grouping->spare);
    distribute(grouping->spare, grouping->count, DIGIT_BITS, high, listed);
}

static void lay_out(cm_grouping *grouping)
{
    listed_record *restrict listed = grouping->listed;
    uint32_t *restrict firsts = grouping->firsts, *restrict offsets = grouping->offsets,
                       *restrict cases = grouping->cases;
    const run *runs = grouping->runs;
    const size_t count = grouping->count, case_count = grouping->case_count;
    memset(firsts, 0, (case_count + 1) * sizeof *firsts);
    for (size_t i = 0; i < count; i++) {
        listed[i].owner = runs[listed[i].owner].found;
        listed[i].key = firsts[listed[i].owner + 1]++;
    }
    for (size_t c = 0; c < case_count; c++)
        firsts[c + 1] += firsts[c];
    for (size_t i = 0; i < count; i++) {
        const uint32_t row = firsts[listed[i].owner] + listed[i].key;
        offsets[row] = listed[i].offset;
        cases[row] = listed[i].owner;
    }
}

bool cm_grouping_find(cm_grouping *grouping, const cm_record_layout *layout, cm_error *err)
{
    if (!cm_grouping_reserve(grouping, grouping->records.length / layout->fixed + 1, err))
        return false;
    const census seen = list_records(grouping, *layout);
    const size_t slot_count = cm_power_of_two_at_least(2 * seen.runs + 1);
    if (!CM_RESERVE(grouping->slots, grouping->slot_capacity, slot_count, err))
        return false;
    find_first_runs(grouping, seen.runs, slot_count - 1);
    number_cases(grouping, seen.runs);
    if (grouping->count >= LEAST_PRESORTED && seen.descents > grouping->count / 4)
        presort(grouping, seen);
    lay_out(grouping);
    return true;
}

void cm_grouping_compact(cm_grouping *grouping)
{
    uint32_t *offsets = grouping->offsets, *cases = grouping->cases, kept = 0, case_count = 0,
             before = CM_NO_ID;
    for (size_t i = 0, count = grouping->count; i < count; i++) {
        offsets[kept] = offsets[i];
        cases[kept] = cases[i];
        kept += offsets[i] != CM_DROPPED;
    }
    cm_span *ids = (void *)grouping->runs; /* which are of no more use */
    for (uint32_t i = 0; i < kept; i++) {
        const uint32_t own = cases[i];
        grouping->firsts[case_count] = i;
        ids[case_count] = grouping->ids[own];
        case_count += own != before;
        cases[i] = case_count - 1;
        before = own;
    }
    memcpy(grouping->ids, ids, case_count * sizeof *ids);
    grouping->firsts[case_count] = kept;
    grouping->count = kept;
    grouping->case_count = case_count;
}

static cm_position trace_of(const cm_grouping *grouping, const cm_record_layout *layout, size_t row)
{
    return cm_load64(cm_grouping_row(grouping, row) + layout->trace);
}

static bool opens_namesake(const cm_grouping *grouping, const cm_record_layout *layout, size_t row)
{
    return row && grouping->cases[row] == grouping->cases[row - 1] &&
           trace_of(grouping, layout, row) != trace_of(grouping, layout, row - 1);
}

size_t cm_grouping_count_traces(const cm_grouping *grouping, const cm_record_layout *layout)
{
    size_t count = grouping->case_count;
    for (size_t row = 0; layout->trace && row < grouping->count; row++)
        count += opens_namesake(grouping, layout, row);
    return count;
}

bool cm_grouping_label(cm_grouping *grouping, cm_span *id, cm_position trace, cm_error *err)
{
    cm_buffer *records = &grouping->records;
    const size_t begin = records->length;
    char room[CM_TRACE_LABEL_SIZE];
    if (!cm_buffer_reserve(records, id->length, err) ||
        !cm_buffer_append(records, records->bytes + id->offset, id->length, err) ||
        !cm_buffer_print(records, err, " %s", cm_trace_label(trace, room).bytes))
        return false;
    *id = (cm_span){(uint32_t)begin, (uint32_t)(records->length - begin)};
    return true;
}

/* From the end, so that no id is overwritten before it is read. */
bool cm_grouping_part_namesakes(cm_grouping *grouping, const cm_record_layout *layout, cm_error *err)
{
    size_t next = cm_grouping_count_traces(grouping, layout);
    if (next == grouping->case_count)
        return true;
    grouping->case_count = next;
    grouping->firsts[next] = (uint32_t)grouping->count;
    for (size_t row = grouping->count; row--;) {
        const uint32_t own = grouping->cases[row];
        const bool is_namesake = opens_namesake(grouping, layout, row);
        grouping->cases[row] = (uint32_t)next - 1;
        if (!is_namesake && row && grouping->cases[row - 1] == own)
            continue;
        grouping->firsts[--next] = (uint32_t)row;
        grouping->ids[next] = grouping->ids[own];
        if (is_namesake &&
            !cm_grouping_label(grouping, &grouping->ids[next], trace_of(grouping, layout, row), err))
            return false;
    }
    return true;
}
