/* The scanner for any processor: eight bytes at a time in ordinary registers. */
#include "read/csv/scan_loop.h"

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (uint8_t)(value))

/* One bit from the top bit of each byte. */
CM_INLINE uint64_t top_bits(uint64_t word)
{
    return (word & EACH_BYTE(0x80)) * UINT64_C(0x0002040810204081) >> 56;
}

CM_INLINE uint64_t at_most(uint64_t word, uint8_t limit)
{
    return top_bits(~(((word & EACH_BYTE(0x7f)) + EACH_BYTE(0x7f - limit)) | word));
}

CM_INLINE uint64_t equal(uint64_t word, char byte)
{
    return at_most(word ^ EACH_BYTE(byte), 0);
}

CM_INLINE cm_scan_block classify(const char *bytes, char delimiter)
{
    cm_scan_block block = {0};
    for (size_t at = 0; at < 64; at += 8) {
        uint64_t word = cm_load64(bytes + at);
        block.delimiters |= equal(word, delimiter) << at;
        block.feeds |= equal(word, '\n') << at;
        block.returns |= equal(word, '\r') << at;
        block.quotes |= equal(word, '"') << at;
        block.low |= at_most(word, ' ') << at;
        block.high |= word & EACH_BYTE(0x80);
    }
    return block;
}

CM_INLINE uint64_t running_parity(uint64_t bits)
{
    for (unsigned distance = 1; distance < 64; distance *= 2)
        bits ^= bits << distance;
    return bits;
}

void cm_scan_portable(cm_scan *scan, cm_text text, size_t line_ends)
{
    cm_scan_loop((cm_scan_primitives){classify, running_parity, cm_scan_list_bits}, scan, text, line_ends);
}
