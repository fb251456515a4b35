/* The scan itself, on bit masks. Each kernel instantiates it with its own three primitives. */
#pragma once

#include "read/csv/scan.h"

/* A bit for each of 64 bytes. `low` marks the bytes up to the blank, `high` those above 127. */
typedef struct {
    uint64_t delimiters, feeds, returns, quotes, low, high;
} cm_scan_block;

typedef struct {
    cm_scan_block (*classify)(const char *bytes, char delimiter);
    /* Bit i becomes the parity of bits 0 to i. */
    uint64_t (*running_parity)(uint64_t bits);
    /* Writes base + i for each set bit i, and anything after those, up to 64 entries in all. */
    void (*list_bits)(uint64_t bits, uint32_t base, uint32_t *out);
} cm_scan_primitives;

/* What a block hands to the next: mostly its masks' last bits. */
typedef struct {
    uint64_t boundary, carriage_return, blank, closer;
    uint64_t inside; /* all ones if a quoted field goes on */
    uint64_t quotes, escapes, blanks, high;
} cm_scan_state;

/* The mask of the bytes that come right after those of `bits`. */
CM_INLINE uint64_t cm_scan_after(uint64_t bits, uint64_t *carry)
{
    uint64_t shifted = bits << 1 | *carry;
    *carry = bits >> 63;
    return shifted;
}

/* Takes the quoted delimiters out of the block, and returns the bytes that make a record not simple. */
CM_INLINE uint64_t cm_scan_quotes(cm_scan_primitives use, cm_scan_block *block, cm_scan_state *state)
{
    uint64_t inside = use.running_parity(block->quotes) ^ state->inside;
    state->inside = 0 - (inside >> 63);
    block->delimiters &= ~inside;
    uint64_t line_ends = block->feeds | block->returns, boundaries = block->delimiters | line_ends;
    uint64_t after_closer = cm_scan_after(block->quotes & ~inside, &state->closer);
    uint64_t after_boundary = boundaries << 1 | state->boundary;
    state->escapes |= after_closer & block->quotes;
    return (line_ends & inside) | (block->quotes & inside & ~(after_boundary | after_closer)) |
           (after_closer & ~(boundaries | block->quotes));
}

CM_INLINE void cm_scan_blanks(const cm_scan_block *block, cm_scan_state *state)
{
    uint64_t boundaries = block->delimiters | block->feeds | block->returns,
             blanks = block->low & ~boundaries;
    state->blanks |= (blanks & cm_scan_after(boundaries, &state->boundary)) |
                     (boundaries & cm_scan_after(blanks, &state->blank));
}

CM_INLINE void cm_scan_loop(cm_scan_primitives use, cm_scan *scan, cm_text text, size_t wanted)
{
    cm_scan_state state = {.boundary = 1};
    const char delimiter = scan->delimiter;
    const uint64_t quoted = scan->quoted ? UINT64_MAX : 0;
    size_t count = 0, line_ends = 0;
    uint64_t trouble = 0;
    for (size_t at = 0; at < text.length && line_ends < wanted && count <= CM_SCAN_SEPARATORS && !trouble;
         at += 64) {
        cm_scan_block block = use.classify(text.bytes + at, delimiter);
        uint64_t valid = UINT64_MAX;
        if (CM_UNLIKELY(text.length - at < 64))
            valid >>= 64 - (text.length - at);
        /* Once there is a quote, every block takes this path, so that the branch is predictable. */
        state.quotes |= block.quotes & quoted;
        if (state.quotes && CM_UNLIKELY(trouble = cm_scan_quotes(use, &block, &state) & valid))
            valid &= (trouble - 1) & ~trouble;
        cm_scan_blanks(&block, &state);
        state.high |= block.high;

        uint64_t ends = block.returns | (block.feeds & ~cm_scan_after(block.returns, &state.carriage_return));
        uint64_t separators = (ends | block.delimiters) & valid;
        use.list_bits(separators, (uint32_t)at, scan->separators + count);
        count += (size_t)__builtin_popcountll(separators);
        line_ends += (size_t)__builtin_popcountll(ends & valid);
    }
    scan->count = count;
    scan->line_ends = line_ends;
    scan->stuck = trouble || count > CM_SCAN_SEPARATORS;
    scan->quotes = state.quotes;
    scan->escapes = state.escapes;
    scan->blanks = state.blanks;
    scan->high = state.high;
}

/* For kernels without a faster way: eight at a time, since a loop per bit would mispredict its end. */
CM_INLINE void cm_scan_list_bits(uint64_t bits, uint32_t base, uint32_t *out)
{
    do {
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++, bits &= bits - 1)
            *out++ = base + (uint32_t)__builtin_ctzll(bits | UINT64_C(1) << 63);
    } while (bits);
}
