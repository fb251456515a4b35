#include "formats/event_store/checksum.h"

#include "base/cpu.h"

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

/* HDF5 adds each carry back in, so its remainders run from 1 to 65535. */
static uint32_t remainder_of(uint64_t sum)
{
    return (uint32_t)((sum + MODULUS - 1) % MODULUS + 1);
}

/* HDF5 sums big-endian words. Modulo 65535, swapping the bytes of all words swaps those of the sums. */
uint32_t cm_fletcher32(cm_text data)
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
    return __builtin_bswap32(remainder_of(sums.words) << 16 | remainder_of(sums.running));
}
