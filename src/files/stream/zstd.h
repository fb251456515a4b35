/* Zstandard's seekable format, which lets every rank enter a compressed file. Any zstd tool reads it.
 *
 * The file is a run of ordinary, independent frames, followed by one skippable frame: the seek table.
 * Its numbers are little-endian and have 32 bits, except for the descriptor.
 *
 *     head     CM_ZSTD_TABLE_MAGIC, then the size of the entries and the foot together
 *     entries  for each frame, in order: its size on disk, then its decoded size
 *     foot     the number of frames, a descriptor byte, CM_ZSTD_SEEKABLE_MAGIC
 *
 * Write the descriptor as 0. Where it has CM_ZSTD_ENTRY_CHECKSUMS, each entry ends with a third number. */
#pragma once

#include "base/bits.h"
#include "base/error.h"

#define CM_ZSTD_TABLE_MAGIC 0x184D2A5EU
#define CM_ZSTD_SEEKABLE_MAGIC 0x8F92EAB1U
#define CM_ZSTD_ENTRY_CHECKSUMS 0x80U
#define CM_ZSTD_TABLE_HEAD 8
#define CM_ZSTD_TABLE_ENTRY 8
#define CM_ZSTD_TABLE_FOOT 9

/* A rank decodes from the start of a frame, so frames of about a megabyte suit best. A file with a larger
 * frame than this is read by one rank. */
#define CM_ZSTD_LARGEST_FRAME (32 * CM_MIB)

typedef struct {
    uint64_t on_disk, decoded;
} cm_zstd_place;

/* Where each frame starts, and then where the last one ends. Release `starts` with free(). */
typedef struct {
    cm_zstd_place *starts;
    size_t frame_count;
} cm_zstd_table;

/* Leaves `starts` NULL if the file has no seek table that covers all of it, which is no error. */
bool cm_zstd_table_read(int descriptor, const char *path, uint64_t file_size, cm_zstd_table *table,
                        cm_error *err);
