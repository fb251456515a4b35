#include "load/checkpoint/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"

enum { TAG_AT = 8, LENGTH_AT = 12, HEAD = 16 };

/* Above any block, the longest name included. It keeps a damaged length from taking all memory. */
#define LONGEST_BLOCK CM_GIB

bool cm_fail_damaged(const char *path, const char *how, cm_error *err)
{
    return cm_fail(err, "the checkpoint is damaged: %s %s. Remove its folder to start from the beginning",
                   path, how);
}

bool cm_journal_create(cm_journal *journal, char *path, cm_error *err)
{
    *journal = (cm_journal){.path = path};
    if (!path)
        return false;
    /* A rank of a run that was killed may not have let go of a file of this name yet. */
    unlink(path);
    journal->descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return journal->descriptor >= 0 ||
           cm_fail_system(err, "--checkpoint needs a folder that all ranks can write to; cannot write %s",
                          path);
}

bool cm_journal_open(cm_journal *journal, char *path, cm_journal_mark end, cm_error *err)
{
    *journal = (cm_journal){.path = path, .end = end};
    if (!path)
        return false;
    struct stat status;
    journal->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (journal->descriptor < 0 || fstat(journal->descriptor, &status) != 0)
        return errno == ENOENT ? cm_fail_damaged(path, "is missing", err)
                               : cm_fail_system(err, "cannot read %s", path);
    return (uint64_t)status.st_size >= end.size || cm_fail_damaged(path, "is cut short", err);
}

void cm_journal_close(cm_journal *journal)
{
    if (journal->path && journal->descriptor >= 0)
        close(journal->descriptor);
    free(journal->path);
    cm_buffer_free(&journal->block);
    *journal = (cm_journal){0};
}

static void pass_block(cm_journal *journal)
{
    cm_text covered = {journal->block.bytes + TAG_AT, journal->block.length - TAG_AT};
    journal->at.checksum = cm_hash_seeded(covered, journal->at.checksum);
    journal->at.size += journal->block.length;
}

bool cm_journal_append(cm_journal *journal, uint32_t tag, cm_text bytes, cm_error *err)
{
    cm_buffer *block = &journal->block;
    uint64_t offset = journal->at.size;
    char head[HEAD] = {0};
    cm_store32(head + TAG_AT, tag);
    cm_store32(head + LENGTH_AT, (uint32_t)bytes.length);
    block->length = 0;
    if (!cm_buffer_append(block, head, HEAD, err) || !cm_buffer_append(block, bytes.bytes, bytes.length, err))
        return false;
    pass_block(journal);
    cm_store64(block->bytes, journal->at.checksum);
    return cm_file_write(journal->descriptor, journal->path, block->bytes, block->length, offset, err);
}

bool cm_journal_sync(cm_journal *journal, cm_error *err)
{
    return fdatasync(journal->descriptor) == 0 || cm_fail_system(err, "cannot write %s", journal->path);
}

static bool fail_checksum(const cm_journal *journal, cm_error *err)
{
    return cm_fail_damaged(journal->path, "does not match its checksum", err);
}

static bool extend_block(cm_journal *journal, size_t size, cm_error *err)
{
    cm_buffer *block = &journal->block;
    uint64_t offset = journal->at.size + block->length;
    if (size > CM_MIN(journal->end.size - offset, LONGEST_BLOCK))
        return fail_checksum(journal, err);
    if (!cm_buffer_reserve(block, size, err) ||
        !cm_file_read(journal->descriptor, journal->path, block->bytes + block->length, size, offset, err))
        return false;
    block->length += size;
    return true;
}

bool cm_journal_next(cm_journal *journal, uint32_t *tag, cm_text *bytes, cm_error *err)
{
    cm_buffer *block = &journal->block;
    if (journal->at.size == journal->end.size)
        return journal->at.checksum != journal->end.checksum && fail_checksum(journal, err);
    block->length = 0;
    if (!extend_block(journal, HEAD, err) || !extend_block(journal, cm_load32(block->bytes + LENGTH_AT), err))
        return false;
    pass_block(journal);
    *tag = cm_load32(block->bytes + TAG_AT);
    *bytes = (cm_text){block->bytes + HEAD, block->length - HEAD};
    return cm_load64(block->bytes) == journal->at.checksum || fail_checksum(journal, err);
}
