/* Finds the separators of CSV records that are plainly simple, 64 bytes at a time.
 *
 * A record is simple if each quote opens a field, closes one, or is doubled inside one, and no line end is
 * quoted. For those, counting quotes tells what libcsv would. The scan stops in the first record that
 * is not. */
#pragma once

#include "base/cpu.h"
#include "base/text.h"

#define CM_SCAN_SEPARATORS 16384
#define CM_SCAN_STRIP ((size_t)2048) /* bytes that are looked at together */

typedef struct {
    /* Asked for. */
    char delimiter;
    bool quoted; /* false under --quote none */

    /* Answered. The flags may be set without need. */
    size_t count, line_ends;
    bool stuck;   /* it stopped inside a record that it cannot take, however many bytes follow */
    bool quotes;  /* some field is quoted */
    bool escapes; /* some quote is doubled */
    bool blanks;  /* some field starts or ends with a blank */
    bool high;    /* some byte is above 127 */
    /* The offsets of delimiters and line ends; of a CRLF, the CR. */
    uint32_t separators[CM_SCAN_SEPARATORS + CM_SCAN_STRIP + 64];
} cm_scan;

/* Scans padded `text`, which starts with a record, until it has seen at least `line_ends` of them. */
typedef void cm_scanner(cm_scan *scan, cm_text text, size_t line_ends);

cm_scanner cm_scan_portable, cm_scan_avx2, cm_scan_avx512;

static inline cm_scanner *cm_scanner_of(cm_kernel kernel)
{
#if CM_HAVE_X86_KERNELS
    if (kernel != CM_KERNEL_PORTABLE)
        return kernel == CM_KERNEL_AVX2 ? cm_scan_avx2 : cm_scan_avx512;
#endif
    return cm_scan_portable;
}
