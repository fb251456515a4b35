#include "formats/parquet/runs.h"

/* A load from the byte that holds a number's first bit is sure to get this many. */
#define BITS_PER_LOAD 57

/* Numbers are packed from the lowest bit of each byte up. */
CM_INLINE uint64_t bits_at(const char *packed, uint64_t bit, unsigned width)
{
    return cm_load64(packed + bit / 8) >> bit % 8 & ((UINT64_C(1) << width) - 1);
}

/* Eight numbers fill whole bytes. With a constant width, every shift and offset among them is a constant. */
CM_INLINE void unpack_eights(const char *packed, unsigned width, size_t count, uint32_t *restrict out)
{
    for (; count; count--, packed += width, out += 8)
#pragma GCC unroll 8
        for (unsigned i = 0; i < 8; i++)
            out[i] = (uint32_t)bits_at(packed, i * width, width);
}

static void unpack_eights_of_width(const char *packed, unsigned width, size_t count, uint32_t *out)
{
#define WIDTH(bits)                              \
    case bits:                                   \
        unpack_eights(packed, bits, count, out); \
        break;
#define FOUR_WIDTHS(first) WIDTH(first) WIDTH((first) + 1) WIDTH((first) + 2) WIDTH((first) + 3)
    switch (width) {
        FOUR_WIDTHS(1)
        FOUR_WIDTHS(5)
        FOUR_WIDTHS(9)
        FOUR_WIDTHS(13)
    default:
        unpack_eights(packed, width, count, out);
    }
}

static void unpack(const char *packed, uint64_t bit, unsigned width, size_t count, uint32_t *out)
{
    size_t done = 0;
    for (; done < count && (bit + done * width) % 8; done++)
        out[done] = (uint32_t)bits_at(packed, bit + done * width, width);
    const size_t eights = (count - done) / 8;
    unpack_eights_of_width(packed + (bit + done * width) / 8, width, eights, out + done);
    for (done += 8 * eights; done < count; done++)
        out[done] = (uint32_t)bits_at(packed, bit + done * width, width);
}

cm_runs cm_runs_over(cm_text bytes, unsigned width)
{
    cm_runs runs = {.cursor = cm_cursor_over(bytes), .width = width};
    cm_cursor_expect(&runs.cursor, width <= 32);
    return runs;
}

cm_runs cm_runs_packed(cm_text bytes, unsigned width)
{
    return (cm_runs){.cursor = cm_cursor_over(cm_text_after(bytes, bytes.length)),
                     .width = width,
                     .left = bytes.length * 8 / width,
                     .packed = bytes.bytes};
}

/* The lowest bit of a run's head says whether it is packed. The others count its numbers, or eights of them.
 */
static void open_run(cm_runs *runs)
{
    cm_cursor *cursor = &runs->cursor;
    const uint64_t head = cm_cursor_varint(cursor), count = head >> 1 & UINT32_MAX;
    if (head & 1) {
        /* Some writers leave out the bytes that would only fill the last eight. */
        cm_text bytes = cm_cursor_take(cursor, CM_MIN(count * runs->width, cm_cursor_left(cursor)));
        runs->left = bytes.length == count * runs->width ? count * 8 : bytes.length * 8 / runs->width;
        runs->packed = bytes.bytes;
        runs->bit = 0;
    } else {
        runs->left = count;
        runs->packed = NULL;
        runs->value = (uint32_t)cm_cursor_fixed(cursor, (runs->width + 7) / 8);
    }
}

/* How many of `count` numbers the current run has; 0 once the cursor has failed. */
static uint64_t available(cm_runs *runs, uint64_t count)
{
    while (!runs->left && !runs->cursor.failed)
        open_run(runs);
    return runs->cursor.failed ? 0 : CM_MIN(count, runs->left);
}

static void advance(cm_runs *runs, uint64_t count)
{
    runs->left -= count;
    runs->bit += count * runs->width;
}

void cm_runs_read(cm_runs *runs, size_t count, uint32_t *out)
{
    for (size_t step; count && (step = available(runs, count)); count -= step, out += step) {
        const uint32_t value = runs->value;
        if (runs->packed)
            unpack(runs->packed, runs->bit, runs->width, step, out);
        else
            for (size_t i = 0; i < step; i++)
                out[i] = value;
        advance(runs, step);
    }
    memset(out, 0, count * sizeof *out);
}

void cm_runs_skip(cm_runs *runs, uint64_t count)
{
    for (uint64_t step; count && (step = available(runs, count)); count -= step)
        advance(runs, step);
}

bool cm_runs_skip_if_all(cm_runs *runs, uint64_t count, uint32_t value)
{
    if (available(runs, count) < count || runs->packed || runs->value != value)
        return false;
    advance(runs, count);
    return true;
}

cm_deltas cm_deltas_over(cm_cursor bytes)
{
    cm_deltas deltas = {.cursor = bytes, .packed = bytes.at};
    const uint64_t block_size = cm_cursor_varint(&deltas.cursor);
    deltas.miniblocks = cm_cursor_varint(&deltas.cursor);
    deltas.miniblock_size = deltas.miniblocks ? block_size / deltas.miniblocks : 0;
    const uint64_t count = cm_cursor_varint(&deltas.cursor);
    deltas.last = (uint64_t)cm_cursor_zigzag(&deltas.cursor);
    cm_cursor_expect(&deltas.cursor,
                     block_size <= UINT32_MAX && deltas.miniblock_size && deltas.miniblock_size % 8 == 0);
    /* The first number stands in the head. It is read as a miniblock of one difference, which is 0. */
    deltas.left = count > 0;
    deltas.unopened = count - deltas.left;
    return deltas;
}

static void open_miniblock(cm_deltas *deltas)
{
    cm_cursor *cursor = &deltas->cursor;
    if (cm_cursor_expect(cursor, deltas->unopened > 0) && !deltas->widths.length) {
        deltas->least = (uint64_t)cm_cursor_zigzag(cursor);
        deltas->widths = cm_cursor_take(cursor, deltas->miniblocks);
    }
    if (cursor->failed)
        return;
    deltas->width = (uint8_t)deltas->widths.bytes[0];
    deltas->widths = cm_text_after(deltas->widths, 1);
    deltas->left = CM_MIN(deltas->unopened, deltas->miniblock_size);
    deltas->unopened -= deltas->left;
    /* The last miniblock should be filled up, but at the end of a page some writers do not. */
    cm_text bytes =
        cm_cursor_take(cursor, CM_MIN(deltas->miniblock_size / 8 * deltas->width, cm_cursor_left(cursor)));
    cm_cursor_expect(cursor, deltas->width <= 64 && deltas->left * deltas->width <= bytes.length * 8);
    deltas->packed = bytes.bytes;
    deltas->bit = 0;
}

static void add_up(cm_deltas *deltas, size_t count, int64_t *restrict out)
{
    const char *packed = deltas->packed;
    const unsigned width = deltas->width;
    uint64_t last = deltas->last, bit = deltas->bit;
    for (size_t i = 0; i < count; i++, bit += width) {
        uint64_t difference = width <= BITS_PER_LOAD
                                  ? bits_at(packed, bit, width)
                                  : bits_at(packed, bit, 32) | bits_at(packed, bit + 32, width - 32) << 32;
        last += deltas->least + difference;
        out[i] = (int64_t)last;
    }
    deltas->last = last;
    deltas->bit = bit;
    deltas->left -= count;
}

void cm_deltas_read(cm_deltas *deltas, size_t count, int64_t *out)
{
    for (size_t step; count; count -= step, out += step) {
        if (!deltas->left)
            open_miniblock(deltas);
        if (deltas->cursor.failed)
            break;
        step = CM_MIN(count, deltas->left);
        add_up(deltas, step, out);
    }
    memset(out, 0, count * sizeof *out);
}

cm_cursor cm_deltas_rest(cm_deltas deltas)
{
    while (deltas.unopened && !deltas.cursor.failed)
        open_miniblock(&deltas);
    return deltas.cursor;
}
