#include "formats/event_store/packed.h"

#include "base/cpu.h"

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
CM_CLONED static void add_steps(fletcher *sums, const char *bytes, size_t steps)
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

/* At least WIDEST bits from `bit` on, at the top of a word. */
static inline uint64_t bits_from(const char *bits, size_t bit)
{
    return cm_load_key64(bits + bit / 8) << bit % 8;
}

typedef uint64_t four __attribute__((vector_size(4 * sizeof(uint64_t))));

/* Rounds the count up to a multiple of four. A number whose bits are all set stands for the fill value. */
CM_CLONED static void read_fours(cm_packed from, size_t bit, size_t count, int64_t *restrict numbers)
{
    const uint64_t width = from.width, all_set = (UINT64_C(1) << width) - 1;
    const four places = {0, width, 2 * width, 3 * width};
    for (size_t i = 0; i < count; i += 4, bit += 4 * width) {
        four tops;
        if (4 * width <= WIDEST)
            tops = ((four){0} + bits_from(from.bits, bit)) << places;
        else
            tops = (four){bits_from(from.bits, bit), bits_from(from.bits, bit + width),
                          bits_from(from.bits, bit + 2 * width), bits_from(from.bits, bit + 3 * width)};
        four packed = tops >> (64 - width);
        four unpacked = (packed + from.least) & (four)(packed != all_set);
        memcpy(numbers + i, &unpacked, sizeof unpacked);
    }
}

void cm_packed_read(const cm_packed *packed, size_t first, size_t count, int64_t *numbers)
{
    size_t most = count - count % 4;
    int64_t rest[4];
    read_fours(*packed, first * packed->width, most, numbers);
    read_fours(*packed, (first + most) * packed->width, count % 4, rest);
    memcpy(numbers + most, rest, count % 4 * sizeof *rest);
}
