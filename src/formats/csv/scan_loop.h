/* The scan itself, on bit masks. Each kernel instantiates it with its own two primitives.
 *
 * It takes a strip of blocks through one short loop after another. Those over the masks are plain enough for
 * the compiler to work on several blocks at once. */
#pragma once

#include "formats/csv/scan.h"

#define CM_STRIP_BLOCKS (CM_SCAN_STRIP / 64)

/* A bit for each byte of a strip. Word 0 is the last of the strip before, and block i has word i + 1. */
typedef uint64_t cm_strip_mask[1 + CM_STRIP_BLOCKS];

typedef struct {
    cm_strip_mask delimiters, feeds, returns, quotes, low; /* the last marks the bytes up to the blank */
    cm_strip_mask inside;                                  /* from each opening quote up to its closing one */
    cm_strip_mask ends, separators, trouble;
} cm_strip;

typedef struct {
    /* Sets a word of the first five masks from 64 bytes. */
    void (*classify)(const char *bytes, char delimiter, cm_strip *strip, size_t word);
    /* Writes base + i for each set bit i, and anything after those, up to 64 entries in all. */
    void (*list_bits)(uint64_t bits, uint32_t base, uint32_t *out);
} cm_scan_primitives;

/* The bytes that come right after those of `bits`, in the word that follows `before`. */
CM_INLINE uint64_t cm_scan_after(uint64_t bits, uint64_t before)
{
    return bits << 1 | before >> 63;
}

CM_INLINE uint64_t cm_scan_boundaries(const cm_strip *strip, size_t word)
{
    return strip->delimiters[word] | strip->feeds[word] | strip->returns[word];
}

CM_INLINE uint64_t cm_scan_any(const cm_strip_mask mask)
{
    uint64_t any = 0;
    for (size_t word = 1; word <= CM_STRIP_BLOCKS; word++)
        any |= mask[word];
    return any;
}

CM_INLINE bool cm_scan_has_high_byte(const char *bytes, size_t blocks)
{
    uint64_t any = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < blocks * 8; i++)
        any |= cm_load64(bytes + 8 * i);
    return any & UINT64_C(0x8080808080808080);
}

/* A byte is inside quotes if an odd number of them stand up to it. */
CM_INLINE void cm_scan_find_inside(cm_strip *strip)
{
    for (size_t word = 1; word <= CM_STRIP_BLOCKS; word++) {
        uint64_t parity = strip->quotes[word];
        for (unsigned doubling = 0; doubling < 6; doubling++)
            parity ^= parity << (1 << doubling);
        strip->inside[word] = parity;
    }
    uint64_t open = 0 - (strip->inside[0] >> 63);
    for (size_t word = 1; word <= CM_STRIP_BLOCKS; word++) {
        uint64_t turns = 0 - (strip->inside[word] >> 63);
        strip->inside[word] ^= open;
        open ^= turns;
    }
    for (size_t word = 1; word <= CM_STRIP_BLOCKS; word++)
        strip->delimiters[word] &= ~strip->inside[word];
}

/* Marks the bytes that make a record not simple. Returns whether a quote is doubled. */
CM_INLINE bool cm_scan_find_trouble(cm_strip *strip)
{
    uint64_t escapes = 0;
    for (size_t word = 1; word <= CM_STRIP_BLOCKS; word++) {
        uint64_t quotes = strip->quotes[word], inside = strip->inside[word];
        uint64_t boundaries = cm_scan_boundaries(strip, word);
        uint64_t after_boundary = cm_scan_after(boundaries, cm_scan_boundaries(strip, word - 1));
        uint64_t after_closer =
            cm_scan_after(quotes & ~inside, strip->quotes[word - 1] & ~strip->inside[word - 1]);
        escapes |= after_closer & quotes;
        strip->trouble[word] = ((strip->feeds[word] | strip->returns[word]) & inside) |
                               (quotes & inside & ~(after_boundary | after_closer)) |
                               (after_closer & ~(boundaries | quotes));
    }
    return escapes;
}

/* Returns whether a blank stands next to one. */
CM_INLINE bool cm_scan_find_separators(cm_strip *strip)
{
    uint64_t found = 0;
    for (size_t word = 1; word <= CM_STRIP_BLOCKS; word++) {
        uint64_t boundaries = cm_scan_boundaries(strip, word), before = cm_scan_boundaries(strip, word - 1);
        uint64_t blanks = strip->low[word] & ~boundaries, returns = strip->returns[word];
        found |= (blanks & cm_scan_after(boundaries, before)) |
                 (boundaries & cm_scan_after(blanks, strip->low[word - 1] & ~before));
        strip->ends[word] =
            returns | (strip->feeds[word] & ~cm_scan_after(returns, strip->returns[word - 1]));
        strip->separators[word] = strip->ends[word] | strip->delimiters[word];
    }
    return found;
}

/* How many of a strip's first `length` bytes come before any trouble. */
CM_INLINE size_t cm_scan_untroubled(const cm_strip *strip, size_t length)
{
    size_t block = 0;
    while (!strip->trouble[block + 1])
        block++;
    size_t clean = 64 * block + (size_t)__builtin_ctzll(strip->trouble[block + 1]);
    return CM_MIN(clean, length);
}

CM_INLINE void cm_scan_clear_from(cm_strip *strip, size_t first)
{
    for (size_t word = first; word <= CM_STRIP_BLOCKS; word++)
        strip->delimiters[word] = strip->feeds[word] = strip->returns[word] = strip->quotes[word] =
            strip->low[word] = 0;
}

CM_INLINE void cm_scan_carry_over(cm_strip *strip)
{
    uint64_t *masks[] = {strip->delimiters, strip->feeds, strip->returns,
                         strip->quotes,     strip->low,   strip->inside};
    for (size_t i = 0; i < CM_COUNT_OF(masks); i++)
        masks[i][0] = masks[i][CM_STRIP_BLOCKS];
}

/* Lists the separators among a strip's first `length` bytes, block by block while more are wanted. */
CM_INLINE void cm_scan_list(cm_scan_primitives use, cm_scan *scan, cm_strip *strip, size_t at, size_t length,
                            size_t wanted)
{
    size_t count = scan->count, line_ends = scan->line_ends, blocks = (length + 63) / 64;
    if (length % 64) {
        strip->separators[blocks] &= UINT64_MAX >> (64 - length % 64);
        strip->ends[blocks] &= strip->separators[blocks];
    }
    for (size_t block = 0; block < blocks && line_ends < wanted; block++) {
        use.list_bits(strip->separators[block + 1], (uint32_t)(at + 64 * block), scan->separators + count);
        count += (size_t)__builtin_popcountll(strip->separators[block + 1]);
        line_ends += (size_t)__builtin_popcountll(strip->ends[block + 1]);
    }
    scan->count = count;
    scan->line_ends = line_ends;
}

CM_INLINE void cm_scan_loop(cm_scan_primitives use, cm_scan *scan, cm_text text, size_t wanted)
{
    cm_strip strip = {.delimiters = {UINT64_C(1) << 63}}; /* the text starts with a field */
    const char delimiter = scan->delimiter;
    scan->count = scan->line_ends = 0;
    scan->stuck = scan->quotes = scan->escapes = scan->blanks = scan->high = false;
    for (size_t at = 0; at < text.length && scan->line_ends < wanted && !scan->stuck; at += CM_SCAN_STRIP) {
        size_t length = CM_MIN(text.length - at, CM_SCAN_STRIP), blocks = (length + 63) / 64, clean = length;
        for (size_t block = 0; block < blocks; block++)
            use.classify(text.bytes + at + 64 * block, delimiter, &strip, block + 1);
        cm_scan_clear_from(&strip, blocks + 1);
        scan->high |= cm_scan_has_high_byte(text.bytes + at, blocks);
        scan->quotes |= scan->quoted && cm_scan_any(strip.quotes);
        if (scan->quotes) {
            cm_scan_find_inside(&strip);
            scan->escapes |= cm_scan_find_trouble(&strip);
            clean = cm_scan_any(strip.trouble) ? cm_scan_untroubled(&strip, length) : length;
        }
        scan->blanks |= cm_scan_find_separators(&strip);
        cm_scan_list(use, scan, &strip, at, clean, wanted);
        scan->stuck = clean < length || scan->count > CM_SCAN_SEPARATORS;
        cm_scan_carry_over(&strip);
    }
}

/* For kernels without a faster way: eight at a time, since a loop per bit would mispredict its end. */
CM_INLINE void cm_scan_list_bits(uint64_t bits, uint32_t base, uint32_t *out)
{
    do {
        for (int i = 0; i < 8; i++, bits &= bits - 1)
            *out++ = base + (uint32_t)__builtin_ctzll(bits | UINT64_C(1) << 63);
    } while (bits);
}
