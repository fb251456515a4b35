#include "base/sketch.h"

#include "base/varint.h"

int64_t cm_sketch_bin_low(size_t bin)
{
    return (int64_t)(bin < 64 ? bin : (64 + bin % 64) << (bin / 64 - 1));
}

static uint16_t bin_at(const char *bytes)
{
    uint16_t bin;
    memcpy(&bin, bytes, sizeof bin);
    return bin;
}

void cm_sketch_add_bins(cm_sketch *sketch, cm_text bins)
{
    /* Adding to an octave waits for the addition before it, so a long list sums them up afterwards. */
    const bool is_long = bins.length / sizeof(uint16_t) > CM_SKETCH_BINS / 2;
    for (size_t at = 0; !is_long && at < bins.length; at += sizeof(uint16_t))
        cm_sketch_add(sketch, bin_at(bins.bytes + at), 1);
    for (size_t at = 0; is_long && at < bins.length; at += sizeof(uint16_t))
        sketch->counts[bin_at(bins.bytes + at)]++;
    if (is_long)
        cm_sketch_sum_up(sketch);
}

void cm_sketch_sum_up(cm_sketch *sketch)
{
    for (size_t octave = 0; octave < CM_SKETCH_OCTAVES; octave++) {
        uint64_t sum = 0;
        for (size_t bin = 64 * octave; bin < 64 * (octave + 1); bin++)
            sum += sketch->counts[bin];
        sketch->octaves[octave] = sum;
    }
}

size_t cm_sketch_next(const cm_sketch *sketch, size_t bin)
{
    while (bin < CM_SKETCH_BINS && sketch->counts[bin] == 0)
        bin = sketch->octaves[bin / 64] ? bin + 1 : (bin / 64 + 1) * 64;
    return bin;
}

/* The index of the count in which *place falls. It becomes the place within that. */
static size_t find_place(const uint64_t *counts, uint64_t *place)
{
    size_t index = 0;
    while (*place >= counts[index])
        *place -= counts[index++];
    return index;
}

/* The duration with `place` others before it. */
static int64_t duration_at(const cm_sketch *sketch, uint64_t count, uint64_t place, int64_t min, int64_t max)
{
    if (place == 0 || place + 1 >= count)
        return place == 0 ? min : max;
    const size_t first = 64 * find_place(sketch->octaves, &place),
                 bin = first + find_place(sketch->counts + first, &place);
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
    for (size_t octave = 0; octave < CM_SKETCH_OCTAVES; octave++)
        if (sketch->octaves[octave])
            memset(sketch->counts + 64 * octave, 0, 64 * sizeof *sketch->counts);
    memset(sketch->octaves, 0, sizeof sketch->octaves);
}
