#include "formats/event_store/packed.h"

#include "base/cpu.h"

/* The head has the width (4 bytes), the size of the least number (1), and that number. */
enum { HEAD_WIDTH, HEAD_SIZE = 4, HEAD_LEAST, HEAD = 21 };
#define WIDEST 56 /* so that any number lies within eight bytes */

CM_INLINE int64_t item_at(const char *items, size_t size, size_t i)
{
    return size == sizeof(uint32_t) ? cm_load32(items + i * size) : (int64_t)cm_load64(items + i * size);
}

typedef struct {
    int64_t least, greatest;
    size_t repeats;
} spread;

CM_INLINE spread spread_of_size(const char *items, size_t size, size_t count)
{
    spread found = {item_at(items, size, 0), item_at(items, size, 0), 0};
    for (size_t i = 1; i < count; i++) {
        const int64_t item = item_at(items, size, i);
        found.least = CM_MIN(found.least, item);
        found.greatest = CM_MAX(found.greatest, item);
        found.repeats += item == item_at(items, size, i - 1);
    }
    return found;
}

CM_CLONED static spread spread_of(const char *items, size_t size, size_t count)
{
    return size == sizeof(uint32_t) ? spread_of_size(items, sizeof(uint32_t), count)
                                    : spread_of_size(items, sizeof(int64_t), count);
}

/* Bits go from the top of each byte down. The lowest `used` of `bits` belong to the byte at `to`. */
typedef struct {
    char *to;
    uint64_t bits;
    unsigned used;
} bit_writer;

/* Stores eight bytes each time, and moves on by those that are complete. */
CM_INLINE void put_bits(bit_writer *writer, uint64_t number, unsigned width)
{
    writer->bits = writer->bits << width | number;
    writer->used += width;
    cm_store_key64(writer->to, writer->bits << (64 - writer->used));
    writer->to += writer->used / 8;
    writer->used %= 8;
}

CM_INLINE void put_numbers(char *to, const char *items, size_t size, size_t count, int64_t least,
                           unsigned width)
{
    bit_writer writer = {.to = to};
    for (size_t i = 0; i < count; i++) {
        const uint64_t number = (uint64_t)(item_at(items, size, i) - least);
        if (CM_UNLIKELY(width > WIDEST)) {
            put_bits(&writer, number >> 32, width - 32);
            put_bits(&writer, number & UINT32_MAX, 32);
        } else
            put_bits(&writer, number, width);
    }
}

bool cm_packed_write(cm_text items, size_t size, size_t capacity, cm_buffer *chunk, size_t *repeats,
                     cm_error *err)
{
    const size_t count = items.length / size;
    const spread found = spread_of(items.bytes, size, count);
    /* The width leaves room above the greatest. So no run of bits is all set, which Fletcher's sums could not
     * tell from one that a fault has cleared. */
    const unsigned width = 64 - (unsigned)__builtin_clzll((uint64_t)(found.greatest - found.least) + 1);
    const size_t length = HEAD + capacity * width / 8 + 1;
    chunk->length = 0;
    if (!cm_buffer_reserve(chunk, length + sizeof(uint64_t), err))
        return false;
    char *head = memset(chunk->bytes, 0, length);
    cm_store32(head + HEAD_WIDTH, width);
    head[HEAD_SIZE] = sizeof found.least;
    cm_store64(head + HEAD_LEAST, (uint64_t)found.least);
    if (size == sizeof(uint32_t))
        put_numbers(head + HEAD, items.bytes, sizeof(uint32_t), count, found.least, width);
    else
        put_numbers(head + HEAD, items.bytes, sizeof(int64_t), count, found.least, width);
    chunk->length = length;
    *repeats = found.repeats;
    return true;
}

bool cm_packed_open(cm_packed *packed, cm_text chunk, size_t count, size_t size)
{
    if (chunk.length < HEAD)
        return false;
    *packed = (cm_packed){chunk.bytes + HEAD, cm_load32(chunk.bytes + HEAD_WIDTH),
                          cm_load64(chunk.bytes + HEAD_LEAST)};
    return packed->width > 0 && packed->width <= WIDEST && packed->width < 8 * size &&
           chunk.bytes[HEAD_SIZE] == sizeof packed->least &&
           count * packed->width <= 8 * (chunk.length - HEAD);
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
