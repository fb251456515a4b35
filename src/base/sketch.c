#include "base/sketch.h"

#include "base/varint.h"

int64_t cm_sketch_bin_low(size_t bin)
{
    return (int64_t)(bin < 64 ? bin : (64 + bin % 64) << (bin / 64 - 1));
}

void cm_sketch_add_bins(cm_sketch *sketch, const uint16_t *bins, size_t count)
{
    /* Marking a bin waits for the mark before it, so a long list marks them afterwards. */
    bool is_long = count > CM_SKETCH_BINS / 2;
    for (size_t i = 0; !is_long && i < count; i++)
        cm_sketch_add(sketch, bins[i], 1);
    for (size_t i = 0; is_long && i < count; i++)
        sketch->counts[bins[i]]++;
    if (is_long)
        cm_sketch_mark(sketch);
}

void cm_sketch_mark(cm_sketch *sketch)
{
    for (size_t word = 0; word < CM_SKETCH_BINS / 64; word++) {
        uint64_t occupied = 0;
        for (size_t bit = 64; bit--;)
            occupied = occupied << 1 | (sketch->counts[64 * word + bit] != 0);
        sketch->occupied[word] = occupied;
    }
}

size_t cm_sketch_next(const cm_sketch *sketch, size_t bin)
{
    for (; bin < CM_SKETCH_BINS; bin = (bin | 63) + 1) {
        uint64_t ahead = sketch->occupied[bin / 64] >> bin % 64;
        if (ahead)
            return bin + (size_t)__builtin_ctzll(ahead);
    }
    return CM_SKETCH_BINS;
}

/* The duration with `place` others before it. */
static int64_t duration_at(const cm_sketch *sketch, uint64_t count, uint64_t place, int64_t min, int64_t max)
{
    if (place == 0 || place + 1 >= count)
        return place == 0 ? min : max;
    size_t bin = cm_sketch_next(sketch, 0);
    for (; place >= sketch->counts[bin]; bin = cm_sketch_next(sketch, bin + 1))
        place -= sketch->counts[bin];
    int64_t middle = (cm_sketch_bin_low(bin) + cm_sketch_bin_low(bin + 1)) / 2;
    return CM_CLAMP(middle, min, max);
}

int64_t cm_sketch_quantile(const cm_sketch *sketch, uint64_t count, unsigned percent, int64_t min,
                           int64_t max)
{
    cm_sum hundredths = (cm_sum)(count - 1) * percent;
    uint64_t place = (uint64_t)(hundredths / 100);
    int64_t below = duration_at(sketch, count, place, min, max);
    if (hundredths % 100 == 0)
        return below;
    int64_t above = duration_at(sketch, count, place + 1, min, max);
    return below + (int64_t)((cm_sum)(above - below) * (hundredths % 100) / 100);
}

bool cm_sketch_pack(cm_sketch *sketch, cm_buffer *packed, cm_error *err)
{
    size_t previous = 0;
    for (size_t bin = 0; (bin = cm_sketch_next(sketch, bin)) < CM_SKETCH_BINS; previous = bin++)
        if (!cm_varint_append(packed, bin - previous, err) ||
            !cm_varint_append(packed, sketch->counts[bin], err))
            return false;
    cm_sketch_clear(sketch);
    return true;
}

void cm_sketch_add_packed(cm_sketch *sketch, cm_text packed)
{
    size_t bin = 0;
    for (const char *at = packed.bytes; (size_t)(at - packed.bytes) < packed.length;) {
        bin += cm_varint_take(&at);
        cm_sketch_add(sketch, bin, cm_varint_take(&at));
    }
}

void cm_sketch_clear(cm_sketch *sketch)
{
    for (size_t word = 0; word < CM_SKETCH_BINS / 64; word++)
        for (uint64_t *bits = &sketch->occupied[word]; *bits; *bits &= *bits - 1)
            sketch->counts[64 * word + (size_t)__builtin_ctzll(*bits)] = 0;
}
