#include "files/shared_file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "exchange/collect.h"
#include "files/stream/zstd.h"

#define LONGEST_PIECE (2 * CM_MIB)
#define LEAST_WRITTEN (32 * CM_KIB) /* a shorter piece is not worth a call of the system */
#define SYNCED_AT_ONCE (4 * CM_MIB)

/* Rank 0 makes the file, and tells the others where it grows. */
static bool open_everywhere(cm_shared_file *file, cm_output *output, const char *name, cm_error *err)
{
    cm_buffer *path = &file->path;
    if (file->team->rank == 0 && cm_ok(err)) {
        char *staged = cm_output_stage(output, name, err);
        if (staged)
            cm_buffer_append(path, staged, strlen(staged) + 1, err);
        free(staged);
    }
    if (cm_team_broadcast_buffer(file->team, path, err) && (file->team->rank == 0 || !file->is_private)) {
        file->descriptor = open(path->bytes, O_WRONLY | O_CLOEXEC);
        file->is_open = file->descriptor >= 0;
        if (!file->is_open && (!file->folder || file->team->rank == 0))
            cm_error_set_system(err,
                                "cannot write %s from rank %zu (it must be on storage that all nodes share)",
                                file->name, file->team->rank);
    }
    int64_t is_relayed = !file->is_open;
    const bool agreed = cm_team_agree_on_most(file->team, &is_relayed, 1, err);
    file->is_relayed = is_relayed;
    return agreed;
}

static void prepare(cm_shared_file *file, cm_workspace space, const cm_options *options, cm_packing packing,
                    cm_error *err)
{
    *file = (cm_shared_file){.team = space.team,
                             .name = options->output,
                             .packing = packing,
                             .is_private = options->is_inquiry,
                             .waiting = cm_spool_new(space.scratch, space.memory),
                             .frames = cm_spool_new(space.scratch, CM_MIB)};
    file->compressor = cm_compressor_new(file->packing, err);
}

bool cm_shared_file_open(cm_shared_file *file, cm_workspace space, const cm_options *options, cm_error *err)
{
    prepare(file, space, options, cm_packing_of_name(options->output, NULL), err);
    if (space.team->rank == 0 && cm_ok(err))
        cm_output_begin(&file->output, options, CM_OUTPUT_FILE, err);
    return open_everywhere(file, &file->output, NULL, err);
}

bool cm_shared_file_open_in(cm_shared_file *file, cm_workspace space, const cm_options *options,
                            cm_output *folder, const char *name, cm_error *err)
{
    prepare(file, space, options, cm_packing_of_name(name, NULL), err);
    file->folder = folder;
    return open_everywhere(file, folder, name, err);
}

/* Starts the disk on them now, so that little is left to wait for at the end. */
static void start_syncing(const cm_shared_file *file, uint64_t offset, uint64_t length)
{
    if (length && !file->is_private)
        sync_file_range(file->descriptor, (off_t)offset, (off_t)length, SYNC_FILE_RANGE_WRITE);
}

/* Rank 0 knows where its part begins, so it writes that while the others still make theirs. */
static bool write_ahead(cm_shared_file *file, cm_text piece, cm_error *err)
{
    const uint64_t before = file->ahead;
    file->ahead += piece.length;
    if (!cm_file_write(file->descriptor, file->name, piece.bytes, piece.length, file->size + before, err))
        return false;
    if (before / SYNCED_AT_ONCE < file->ahead / SYNCED_AT_ONCE)
        start_syncing(file, file->size, file->ahead / SYNCED_AT_ONCE * SYNCED_AT_ONCE);
    return true;
}

static bool add_compressed(cm_shared_file *file, cm_text piece, cm_error *err)
{
    uint32_t decoded_size = (uint32_t)piece.length;
    if (!cm_compress(file->compressor, &piece, err))
        return false;
    uint32_t entry[] = {(uint32_t)piece.length, decoded_size};
    const bool is_written =
        file->team->rank == 0 && cm_spool_size(&file->waiting) == 0 && piece.length >= LEAST_WRITTEN;
    return (is_written ? write_ahead(file, piece, err)
                       : cm_spool_append(&file->waiting, piece.bytes, piece.length, err)) &&
           (file->packing != CM_PACK_ZSTD || cm_spool_append(&file->frames, entry, sizeof entry, err));
}

bool cm_shared_file_add(cm_shared_file *file, cm_text piece, cm_error *err)
{
    for (size_t at = 0; at < piece.length && cm_ok(err); at += LONGEST_PIECE)
        add_compressed(file, (cm_text){piece.bytes + at, CM_MIN(piece.length - at, LONGEST_PIECE)}, err);
    return cm_ok(err);
}

static void write_spool(const cm_shared_file *file, const cm_spool *spool, uint64_t offset, cm_error *err)
{
    cm_spool_reader reader = {.spool = spool};
    for (uint64_t at = 0, size = cm_spool_size(spool); at < size && cm_ok(err); at += LONGEST_PIECE) {
        size_t length = CM_MIN(size - at, LONGEST_PIECE);
        const char *bytes = cm_spool_take(&reader, length, err);
        if (bytes && cm_file_write(file->descriptor, file->name, bytes, length, offset + at, err) &&
            length == LONGEST_PIECE)
            start_syncing(file, offset + at, length);
    }
    cm_spool_reader_free(&reader);
}

bool cm_shared_file_end_round(cm_shared_file *file, bool *more, cm_error *err)
{
    if (file->is_relayed && cm_collect(file->team, &file->waiting, err) && file->team->rank)
        cm_spool_clear(&file->waiting);
    const uint64_t length = file->ahead + cm_spool_size(&file->waiting);
    uint64_t offset = file->size + cm_team_sum_before(file->team, length);
    enum { END, MORE, VOTES };
    int64_t votes[VOTES] = {[END] = (int64_t)(offset + length), [MORE] = *more};
    if (!cm_team_agree_on_most(file->team, votes, VOTES, err) ||
        (file->packing == CM_PACK_ZSTD && !cm_collect(file->team, &file->frames, err)))
        return false;
    write_spool(file, &file->waiting, offset + file->ahead, err);
    start_syncing(file, offset, length);
    file->ahead = 0;
    cm_spool_clear(&file->waiting);
    if (file->team->rank)
        cm_spool_clear(&file->frames);
    file->size = (uint64_t)votes[END];
    *more = votes[MORE];
    return true;
}

/* Rank 0 only. */
static void write_seek_table(cm_shared_file *file, cm_error *err)
{
    uint64_t entries = cm_spool_size(&file->frames);
    uint32_t head[] = {CM_ZSTD_TABLE_MAGIC, (uint32_t)(entries + CM_ZSTD_TABLE_FOOT)};
    char foot[CM_ZSTD_TABLE_FOOT] = {0};
    cm_store32(foot, (uint32_t)(entries / CM_ZSTD_TABLE_ENTRY));
    cm_store32(foot + sizeof foot - sizeof(uint32_t), CM_ZSTD_SEEKABLE_MAGIC);
    if (!cm_spool_append(&file->frames, foot, sizeof foot, err) ||
        !cm_file_write(file->descriptor, file->name, head, sizeof head, file->size, err))
        return;
    write_spool(file, &file->frames, file->size + sizeof head, err);
    file->size += sizeof head + cm_spool_size(&file->frames);
}

bool cm_shared_file_close(cm_shared_file *file, const cm_observer *observer, cm_error *err)
{
    bool more = false, leads = file->team->rank == 0;
    if (cm_shared_file_end_round(file, &more, err) && leads && file->packing == CM_PACK_ZSTD)
        write_seek_table(file, err);
    /* Each node has its own cache of the file. With one, the commit syncs it, and the disk has until then. */
    if (file->team->nodes > 1 && !file->is_private && file->is_open && cm_ok(err) &&
        !cm_file_sync(file->descriptor))
        cm_error_set_system(err, "cannot write %s", file->name);

    if (file->is_open && close(file->descriptor) != 0)
        cm_error_set_system(err, "cannot write %s", file->name);
    cm_team_reduce(file->team, &file->guarded_cells, 1);
    if (leads)
        (file->folder ? file->folder : &file->output)->guarded_cells += file->guarded_cells;
    if (cm_team_agree(file->team, err) && leads && !file->folder)
        cm_output_commit(&file->output, observer, err);
    cm_output_discard(&file->output);
    cm_buffer_free(&file->path);
    cm_compressor_free(file->compressor);
    cm_spool_free(&file->waiting);
    cm_spool_free(&file->frames);
    *file = (cm_shared_file){.team = file->team, .size = file->size};
    return cm_team_agree(file->team, err);
}
