/* The scanner for any processor: eight bytes at a time in ordinary registers. */
#include "formats/csv/scan_loop.h"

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

CM_INLINE void classify(const char *bytes, char delimiter, cm_strip *strip, size_t word)
{
    uint64_t delimiters = 0, feeds = 0, returns = 0, quotes = 0, low = 0;
    for (size_t at = 0; at < 64; at += 8) {
        uint64_t eight = cm_load64(bytes + at);
        delimiters |= equal(eight, delimiter) << at;
        feeds |= equal(eight, '\n') << at;
        returns |= equal(eight, '\r') << at;
        quotes |= equal(eight, '"') << at;
        low |= at_most(eight, ' ') << at;
    }
    strip->delimiters[word] = delimiters;
    strip->feeds[word] = feeds;
    strip->returns[word] = returns;
    strip->quotes[word] = quotes;
    strip->low[word] = low;
}

void cm_scan_portable(cm_scan *scan, cm_text text, size_t line_ends)
{
    cm_scan_loop((cm_scan_primitives){classify, cm_scan_list_bits}, scan, text, line_ends);
}
