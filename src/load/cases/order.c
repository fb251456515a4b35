#include "load/cases/order.h"

#include <stdlib.h>

#define MOVES_PER_ROW 8 /* beyond which inserting is slower than a general sort */

static uint64_t place_of(const cm_record_layout *layout, const char *record, uint64_t arrival)
{
    return layout->position ? cm_load64(record + layout->position) : arrival;
}

cm_order_key cm_by_time(const cm_case_rules *rules, const char *record, uint64_t arrival)
{
    const cm_record_layout *layout = &rules->layout;
    const cm_sum number = cm_record_order(layout, record);
    return (cm_order_key){{cm_record_field(record, layout->trace), cm_unsigned_order(cm_record_start(record)),
                           (uint64_t)(number >> 64), (uint64_t)number,
                           cm_unsigned_order(cm_record_end(layout, cm_record_partner(layout, record))),
                           place_of(layout, record, arrival)}};
}

cm_order_key cm_by_content(const cm_case_rules *rules, const char *record, uint64_t arrival)
{
    const cm_record_layout *layout = &rules->layout;
    return (cm_order_key){{cm_record_field(record, layout->trace), cm_unsigned_order(cm_record_start(record)),
                           cm_unsigned_order(cm_record_end(layout, record)),
                           cm_record_names(cm_row_activity(rules, record), cm_record_resource(record)),
                           rules->meanings[cm_record_transition(layout, record)],
                           place_of(layout, record, arrival)}};
}

/* In memory, a record's offset is its arrival. */
typedef struct {
    const cm_case_rules *rules;
    const char *records;
    cm_order *order;
} sorting;

CM_INLINE int compare(const sorting *s, uint32_t first, uint32_t second)
{
    const cm_time starts[] = {cm_record_start(s->records + first), cm_record_start(s->records + second)};
    if (starts[0] != starts[1] && !s->rules->layout.trace)
        return CM_COMPARE(starts[0], starts[1]);
    const cm_order_key a = s->order(s->rules, s->records + first, first),
                       b = s->order(s->rules, s->records + second, second);
    for (size_t i = 0; i < CM_ORDER_WORDS; i++)
        if (a.words[i] != b.words[i])
            return CM_COMPARE(a.words[i], b.words[i]);
    return 0;
}

static int compare_offsets(const void *a, const void *b, void *context)
{
    return compare(context, cm_load32(a), cm_load32(b));
}

/* Rows are mostly near their place already. */
CM_INLINE void sort_rows(sorting s, uint32_t *offsets, size_t count)
{
    size_t moves = 0;
    for (size_t i = 1; i < count; i++) {
        const uint32_t moved = offsets[i];
        size_t at = i;
        for (; at && compare(&s, moved, offsets[at - 1]) < 0; at--)
            offsets[at] = offsets[at - 1];
        offsets[at] = moved;
        moves += i - at;
        if (moves > MOVES_PER_ROW * count) {
            qsort_r(offsets, count, sizeof *offsets, compare_offsets,
                    &(sorting){s.rules, s.records, s.order});
            return;
        }
    }
}

/* Whether a row may belong before the one before it. Rows that start together are in their order of arrival,
 * so where that is all that could tell them apart, they need no closer look. */
CM_INLINE bool is_suspect(cm_record_layout layout, bool ties_matter, cm_time start, cm_time before)
{
    return (layout.trace != 0) | (start < before + ties_matter);
}

void cm_order_cases(const cm_case_rules *rules, cm_grouping *grouping)
{
    const sorting s = {rules, grouping->records.bytes, cm_by_time};
    const cm_record_layout layout = rules->layout;
    const bool ties_matter = layout.fixed > CM_RECORD_LEAST || rules->dedupe;
    const uint32_t *cases = grouping->cases, *firsts = grouping->firsts;
    uint32_t *offsets = grouping->offsets;
    cm_time before = grouping->count ? cm_record_start(s.records + offsets[0]) : 0;
    for (size_t i = 1, count = grouping->count; i < count; i++) {
        const cm_time start = cm_record_start(s.records + offsets[i]);
        const uint32_t c = cases[i];
        if (CM_UNLIKELY((c == cases[i - 1]) & is_suspect(layout, ties_matter, start, before)) &&
            compare(&s, offsets[i - 1], offsets[i]) > 0) {
            sort_rows(s, offsets + firsts[c], firsts[c + 1] - firsts[c]);
            i = firsts[c + 1] - 1;
        }
        before = start;
    }
}

static void drop_among(const sorting *s, uint32_t *offsets, size_t count)
{
    sort_rows(*s, offsets, count);
    cm_order_key kept = cm_by_content(s->rules, s->records + offsets[0], 0);
    for (size_t i = 1; i < count; i++) {
        const cm_order_key next = cm_by_content(s->rules, s->records + offsets[i], 0);
        if (cm_are_duplicates(&kept, &next))
            offsets[i] = CM_DROPPED;
        kept = next;
    }
}

/* Duplicates start at the same time, so they lie within one run of such rows. */
size_t cm_drop_duplicates(const cm_case_rules *rules, cm_grouping *grouping)
{
    const sorting s = {rules, grouping->records.bytes, cm_by_content};
    const size_t count = grouping->count;
    for (size_t first = 0, end; first < count; first = end) {
        const cm_time start = cm_record_start(cm_grouping_row(grouping, first));
        end = first + 1;
        while (end < count && grouping->cases[end] == grouping->cases[first] &&
               cm_record_start(cm_grouping_row(grouping, end)) == start)
            end++;
        if (end - first > 1)
            drop_among(&s, grouping->offsets + first, end - first);
    }
    cm_grouping_compact(grouping);
    cm_order_cases(rules, grouping);
    return count - grouping->count;
}
