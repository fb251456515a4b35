/* The scanners for AVX2 and AVX-512. */
#include "formats/csv/scan_loop.h"

#if CM_HAVE_X86_KERNELS
#include <immintrin.h>

CM_TARGET_AVX2 CM_INLINE void mark_equal(__m256i bytes, char wanted, uint64_t *word, size_t half)
{
    __m256i equal = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(wanted));
    cm_store32((char *)word + 4 * half, (uint32_t)_mm256_movemask_epi8(equal));
}

CM_TARGET_AVX2 CM_INLINE void classify_avx2(const char *bytes, char delimiter, cm_strip *strip, size_t word)
{
    for (size_t half = 0; half < 2; half++) {
        __m256i part = _mm256_loadu_si256((const void *)(bytes + 32 * half));
        mark_equal(part, delimiter, &strip->delimiters[word], half);
        mark_equal(part, '\n', &strip->feeds[word], half);
        mark_equal(part, '\r', &strip->returns[word], half);
        mark_equal(part, '"', &strip->quotes[word], half);
        mark_equal(_mm256_max_epu8(part, _mm256_set1_epi8(' ')), ' ', &strip->low[word], half);
    }
}

/* As cm_scan_list_bits, with a count of zeros that needs no guard against an empty word. */
CM_TARGET_AVX2 CM_INLINE void list_bits_avx2(uint64_t bits, uint32_t base, uint32_t *out)
{
    do {
        for (int i = 0; i < 8; i++, bits &= bits - 1)
            *out++ = base + (uint32_t)_tzcnt_u64(bits);
    } while (bits);
}

CM_TARGET_AVX2 void cm_scan_avx2(cm_scan *scan, cm_text text, size_t line_ends)
{
    cm_scan_loop((cm_scan_primitives){classify_avx2, list_bits_avx2}, scan, text, line_ends);
}

CM_TARGET_AVX512 CM_INLINE void classify_avx512(const char *bytes, char delimiter, cm_strip *strip,
                                                size_t word)
{
    __m512i all = _mm512_loadu_si512(bytes);
    strip->delimiters[word] = _mm512_cmpeq_epi8_mask(all, _mm512_set1_epi8(delimiter));
    strip->feeds[word] = _mm512_cmpeq_epi8_mask(all, _mm512_set1_epi8('\n'));
    strip->returns[word] = _mm512_cmpeq_epi8_mask(all, _mm512_set1_epi8('\r'));
    strip->quotes[word] = _mm512_cmpeq_epi8_mask(all, _mm512_set1_epi8('"'));
    strip->low[word] = _mm512_cmple_epu8_mask(all, _mm512_set1_epi8(' '));
}

CM_TARGET_AVX512 CM_INLINE void list_bits_avx512(uint64_t bits, uint32_t base, uint32_t *out)
{
    const __m512i counting =
        _mm512_set_epi64(0x3f3e3d3c3b3a3938, 0x3736353433323130, 0x2f2e2d2c2b2a2928, 0x2726252423222120,
                         0x1f1e1d1c1b1a1918, 0x1716151413121110, 0x0f0e0d0c0b0a0908, 0x0706050403020100);
    /* Merging, since the zeroing form waits for its destination on some processors. */
    __m512i places = _mm512_mask_compress_epi8(counting, bits, counting),
            bases = _mm512_set1_epi32((int)base);
    int left = __builtin_popcountll(bits);
    do {
        _mm512_storeu_si512(out,
                            _mm512_add_epi32(bases, _mm512_cvtepu8_epi32(_mm512_castsi512_si128(places))));
        places = _mm512_alignr_epi32(places, places, 4);
        out += 16;
    } while (CM_UNLIKELY((left -= 16) > 0));
}

CM_TARGET_AVX512 void cm_scan_avx512(cm_scan *scan, cm_text text, size_t line_ends)
{
    cm_scan_loop((cm_scan_primitives){classify_avx512, list_bits_avx512}, scan, text, line_ends);
}
#endif
