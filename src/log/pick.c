#include "log/pick.h"

#include "base/cpu.h"

/* Events that are copied together. The last copy of a case takes what follows it too, which the next case
 * overwrites. So most cases take one step, and no branch that is a toss-up. */
#define AT_ONCE 8
_Static_assert(AT_ONCE * sizeof(cm_time) <= CM_PADDING, "an array is read past its end");

#define GATHER(to, from)               \
    for (size_t i = 0; i < count; i++) \
    (to)[i] = (from)[chosen[i]]

/* Applies a macro to the arrays by event that few questions need. */
#define FOR_FURTHER_ARRAYS(apply)                                                        \
    do {                                                                                 \
        if (from->paired)                                                                \
            apply(to->paired, from->paired);                                             \
        if (from->verdicts)                                                              \
            apply(to->verdicts, from->verdicts);                                         \
        if (from->positions)                                                             \
            apply(to->positions, from->positions);                                       \
        if (from->cells)                                                                 \
            apply(to->cells, from->cells);                                               \
        for (size_t slot = 0; slot < from->schema->slot_count; slot++)                   \
            apply(to->codes + slot * to->capacity, from->codes + slot * from->capacity); \
    } while (0)

/* Whether an event opens a case is a toss-up, so each one is written down as the next case's first, and stays
 * there only if it does. */
static void find_cases(const cm_block *from, const uint32_t *chosen, cm_block *to)
{
    uint32_t *restrict firsts = to->firsts, *restrict cases = to->cases, count = 0, before = CM_NO_ID;
    for (uint32_t i = 0, events = (uint32_t)to->count; i < events; i++) {
        const uint32_t own = from->cases[chosen[i]];
        firsts[count] = i;
        count += own != before;
        cases[i] = count - 1;
        before = own;
    }
    firsts[count] = (uint32_t)to->count;
    to->case_count = count;
    for (size_t c = 0; from->ids && c < count; c++)
        to->ids[c] = from->ids[from->cases[chosen[firsts[c]]]];
}

bool cm_pick_events(const cm_block *from, const uint32_t *chosen, size_t count, cm_block *to,
                    cm_buffer *memory, cm_error *err)
{
    *to = *from;
    to->count = count;
    if (!cm_block_lay_out(to, memory, count, CM_MIN(count, from->case_count), err))
        return false;
    GATHER(to->starts, from->starts);
    GATHER(to->activities, from->activities);
    GATHER(to->resources, from->resources);
    if (from->parts & CM_HAS_ENDS)
        GATHER(to->ends, from->ends);
    FOR_FURTHER_ARRAYS(GATHER);
    find_cases(from, chosen, to);
    return true;
}

CM_CLONED static size_t copy_cases(const cm_block *from, const uint32_t *chosen, size_t count,
                                   const cm_block *to)
{
    const cm_block source = *from, target = *to;
    uint32_t filled = 0;
    for (uint32_t c = 0; c < count; c++) {
        const uint32_t first = source.firsts[chosen[c]], length = source.firsts[chosen[c] + 1] - first;
        target.firsts[c] = filled;
        for (size_t at = first, place = filled; at < first + length; at += AT_ONCE, place += AT_ONCE) {
            memcpy(target.starts + place, source.starts + at, AT_ONCE * sizeof *source.starts);
            memcpy(target.activities + place, source.activities + at, AT_ONCE * sizeof *source.activities);
            memcpy(target.resources + place, source.resources + at, AT_ONCE * sizeof *source.resources);
            if (source.parts & CM_HAS_ENDS)
                memcpy(target.ends + place, source.ends + at, AT_ONCE * sizeof *source.ends);
            for (size_t i = 0; i < AT_ONCE; i++)
                target.cases[place + i] = c;
        }
        filled += length;
    }
    return target.firsts[count] = filled;
}

#define GATHER_BY_CASE(target, source)     \
    for (size_t i = 0; i < to->count; i++) \
    (target)[i] = (source)[from->firsts[chosen[to->cases[i]]] + i - to->firsts[to->cases[i]]]

bool cm_pick_cases(const cm_block *from, const uint32_t *chosen, size_t count, cm_block *to,
                   cm_buffer *memory, cm_error *err)
{
    *to = *from;
    to->case_count = count;
    if (!cm_block_lay_out(to, memory, from->count + AT_ONCE, count, err))
        return false;
    to->count = copy_cases(from, chosen, count, to);
    FOR_FURTHER_ARRAYS(GATHER_BY_CASE);
    if (from->ids)
        GATHER(to->ids, from->ids);
    return true;
}
