#include "read/event_store/packed.h"

/* The head has the width (4 bytes), the size of the least number (1), and that number. */
#define HEAD 21
#define CHECKSUM 4
#define WIDEST 56 /* so that any number lies within eight bytes */

#define MODULUS 65535
#define LANES 16
#define STEPS 256 /* that fit 32 bits */

typedef struct {
    uint64_t words, running;
} fletcher;

/* Sums LANES interleaved sequences side by side, which compilers turn into vector code. */
static void add_steps(fletcher *sums, const char *bytes, size_t steps)
{
    uint32_t words[LANES] = {0}, running[LANES] = {0};
    for (size_t step = 0; step < steps; step++) {
        uint16_t next[LANES];
        memcpy(next, bytes + step * sizeof next, sizeof next);
        for (size_t lane = 0; lane < LANES; lane++) {
            words[lane] += next[lane];
            running[lane] += words[lane];
        }
    }
    sums->running += sums->words * steps * LANES;
    for (size_t lane = 0; lane < LANES; lane++) {
        sums->words += words[lane];
        sums->running += (uint64_t)running[lane] * LANES - (uint64_t)words[lane] * lane;
    }
    *sums = (fletcher){sums->words % MODULUS, sums->running % MODULUS};
}

/* HDF5 sums big-endian words. Modulo 65535, swapping the bytes of all words swaps those of the sums. */
static bool has_checksum(cm_text data, uint32_t checksum)
{
    const size_t step = LANES * sizeof(uint16_t);
    fletcher sums = {0};
    size_t at = 0;
    for (size_t steps; (steps = CM_MIN((data.length - at) / step, STEPS)); at += steps * step)
        add_steps(&sums, data.bytes + at, steps);
    for (; at < data.length; at += 2) {
        sums.words += cm_load32(data.bytes + at) & (at + 1 < data.length ? 0xffff : 0xff);
        sums.running += sums.words;
    }
    checksum = __builtin_bswap32(checksum);
    return sums.words % MODULUS == (checksum >> 16) % MODULUS &&
           sums.running % MODULUS == (checksum & 0xffff) % MODULUS;
}

bool cm_packed_open(cm_packed *packed, cm_text chunk, size_t count, size_t size)
{
    if (chunk.length < HEAD + CHECKSUM)
        return false;
    cm_text data = {chunk.bytes, chunk.length - CHECKSUM};
    *packed = (cm_packed){data.bytes + HEAD, cm_load32(data.bytes), cm_load64(data.bytes + 5)};
    return packed->width > 0 && packed->width <= WIDEST && packed->width < 8 * size &&
           data.bytes[4] == sizeof packed->least && count * packed->width <= 8 * (data.length - HEAD) &&
           has_checksum(data, cm_load32(data.bytes + data.length));
}

/* A number whose bits are all set stands for the fill value. */
static inline __attribute__((always_inline)) int64_t number_at(const char *bits, size_t bit, unsigned width,
                                                               uint64_t least)
{
    uint64_t number = cm_load_key64(bits + bit / 8) << bit % 8 >> (64 - width);
    return (int64_t)((number + least) & -(uint64_t)(number != (UINT64_C(1) << width) - 1));
}

void cm_packed_read(const cm_packed *packed, size_t first, size_t count, int64_t *restrict numbers)
{
    const cm_packed from = *packed;
    for (size_t i = 0, bit = first * from.width; i < count; i++, bit += from.width)
        numbers[i] = number_at(from.bits, bit, from.width, from.least);
}
