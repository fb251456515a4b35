/* Parquet's two ways to pack integers into bits. Both decode a few at a time from padded bytes, and fail
 * their cursor if those run out or make no sense. */
#pragma once

#include "formats/parquet/cursor.h"

/* Runs of one repeated number, mixed with runs of numbers packed side by side. Levels, codes into a
 * dictionary and booleans are written so. */
typedef struct {
    cm_cursor cursor;
    unsigned width;     /* bits of each number, up to 32 */
    uint64_t left;      /* in this run */
    const char *packed; /* or NULL if it repeats `value` */
    uint64_t bit;       /* of the next one in `packed` */
    uint32_t value;
} cm_runs;

/* The width of numbers up to `largest`. */
static inline unsigned cm_bits_needed(uint32_t largest)
{
    return largest ? 32 - (unsigned)__builtin_clz(largest) : 0;
}

cm_runs cm_runs_over(cm_text bytes, unsigned width);
/* One packed run without a head. */
cm_runs cm_runs_packed(cm_text bytes, unsigned width);

void cm_runs_read(cm_runs *runs, size_t count, uint32_t *out);
void cm_runs_skip(cm_runs *runs, uint64_t count);

/* If the next `count` numbers are one repetition of `value`, passes over them. */
bool cm_runs_skip_if_all(cm_runs *runs, uint64_t count, uint32_t value);

/* Differences between neighbours, in blocks that each have a least difference, and in those miniblocks that
 * each have a width. */
typedef struct {
    cm_cursor cursor;
    uint64_t miniblocks, miniblock_size;
    uint64_t unopened; /* numbers after this miniblock */
    uint64_t last, least;
    cm_text widths; /* of the block's further miniblocks */
    unsigned width;
    uint64_t left;
    const char *packed;
    uint64_t bit;
} cm_deltas;

cm_deltas cm_deltas_over(cm_cursor bytes);

/* They wrap around at 64 bits, so the lower half is right for narrower integers too. */
void cm_deltas_read(cm_deltas *deltas, size_t count, int64_t *out);

/* The bytes after the last number. */
cm_cursor cm_deltas_rest(cm_deltas deltas);
