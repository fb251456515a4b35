/* A file of tagged blocks that only grows: what a checkpoint keeps its bulk in.
 *
 *   checksum   8 bytes   XXH3 of the rest of the block, seeded with the checksum of the block before
 *   tag        4
 *   length     4
 *   bytes
 *
 * So a size and the last checksum vouch for all that comes before them, and what follows is never
 * looked at. */
#pragma once

#include "base/buffer.h"

typedef struct {
    uint64_t size, checksum;
} cm_journal_mark;

/* Zeroed is closed. It is either written or read. */
typedef struct {
    char *path;
    int descriptor;
    cm_journal_mark at, end; /* the second only when it is read */
    cm_buffer block;
} cm_journal;

/* Both take over `path`, which may be NULL after a failure. Close the journal also after a failure. */
bool cm_journal_create(cm_journal *journal, char *path, cm_error *err);
bool cm_journal_open(cm_journal *journal, char *path, cm_journal_mark end, cm_error *err);
void cm_journal_close(cm_journal *journal);

bool cm_journal_append(cm_journal *journal, uint32_t tag, cm_text bytes, cm_error *err);

/* Once this is true, all before `at` outlasts a power cut. */
bool cm_journal_sync(cm_journal *journal, cm_error *err);

/* The next block, checked, padded, and valid until the next call. False at the end, and on failure. */
bool cm_journal_next(cm_journal *journal, uint32_t *tag, cm_text *bytes, cm_error *err);

/* Fails, saying that this file of a checkpoint is damaged. */
bool cm_fail_damaged(const char *path, const char *how, cm_error *err);
