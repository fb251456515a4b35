#include "files/stream.h"

#include <fcntl.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "base/file.h"
#include "files/stream/decoder.h"
#include "files/stream/kept.h"

#define LEAST_KEPT 16 /* blocks */
#define ROUGH_EDGES 6 /* blocks that a stretch takes beyond its size, since they end where they like */
#define UNKNOWN UINT64_MAX

struct cm_stream {
    cm_disk_file file;
    cm_decoder *decoder; /* NULL for a file that is read directly */
    cm_kept kept;
    uint64_t position; /* of the decoder */
    cm_error fault;    /* which it has met there */
    uint64_t size;
    bool is_given, has_starved; /* its blocks come from another rank */
};

bool cm_disk_file_next(cm_disk_file *file, void *bytes, size_t size, size_t *got, cm_error *err)
{
    *got = file->offset < file->size ? CM_MIN(size, file->size - file->offset) : 0;
    if (!(file->member
              ? cm_stream_read(file->member, file->offset, bytes, *got, got, err)
              : cm_file_read(file->descriptor, file->path, bytes, *got, file->base + file->offset, err)))
        return false;
    file->offset += *got;
    return true;
}

bool cm_disk_file_cut_off(const cm_disk_file *file, cm_error *err)
{
    return cm_fail(err, "%s is cut off: its compressed data ends too early; copy or download it again",
                   file->path);
}

bool cm_disk_file_damaged(const cm_disk_file *file, const char *cause, cm_error *err)
{
    return cm_fail(err, "%s is damaged (%s); copy or download it again", file->path, cause);
}

/* Feeds a file that is not compressed to the recoding decoder. */
typedef struct {
    cm_decoder base;
    cm_disk_file *file;
} plain_decoder;

static bool plain_next(cm_decoder *decoder, char *bytes, size_t *got, cm_error *err)
{
    return cm_disk_file_next(((plain_decoder *)decoder)->file, bytes, CM_DECODER_BLOCK, got, err);
}

static void plain_restart(cm_decoder *decoder, uint64_t entry)
{
    ((plain_decoder *)decoder)->file->offset = entry;
}

static void plain_close(cm_decoder *decoder)
{
    free(decoder);
}

static cm_decoder *plain_decoder_new(cm_disk_file *file, cm_error *err)
{
    plain_decoder *plain = cm_allocate(1, sizeof *plain, err);
    if (!plain)
        return NULL;
    *plain = (plain_decoder){{.next = plain_next, .restart = plain_restart, .close = plain_close}, file};
    return &plain->base;
}

bool cm_encoding_needs_recoding(const char *encoding)
{
    /* The last three are what pandas, R and MySQL call it. */
    static const char *const names[] = {"UTF-8", "UTF8", "UTF-8-SIG", "UTF-8-BOM", "UTF8MB4"};
    for (size_t i = 0; encoding && i < CM_COUNT_OF(names); i++)
        if (strcasecmp(encoding, names[i]) == 0)
            return false;
    return encoding != NULL;
}

static bool choose_decoder(cm_stream *stream, const cm_stream_plan *plan, cm_error *err)
{
    bool recoded = cm_encoding_needs_recoding(plan->encoding);
    if (plan->compression == CM_GZIP)
        stream->decoder = cm_gzip_decoder(&stream->file, err);
    else if (plan->compression == CM_ZSTD)
        stream->decoder = cm_zstd_decoder(&stream->file, plan, err);
    else if (recoded)
        stream->decoder = plain_decoder_new(&stream->file, err);
    else
        return true;
    if (stream->decoder && recoded)
        stream->decoder = cm_recoding_decoder(stream->decoder, plan->encoding, plan->path, err);
    return stream->decoder != NULL;
}

static cm_stream *stream_new(const char *path, uint64_t size, cm_error *err)
{
    cm_stream *stream = cm_allocate(1, sizeof *stream, err);
    if (stream)
        *stream = (cm_stream){.file = {.path = path, .descriptor = -1, .size = size}, .size = UNKNOWN};
    return stream;
}

static bool open_stretch(cm_disk_file *file, const cm_stream_plan *plan, cm_error *err)
{
    file->base = plan->origin.offset;
    file->descriptor = open(plan->file, O_RDONLY | O_CLOEXEC);
    return file->descriptor >= 0 || cm_fail_system(err, "cannot read %s", plan->path);
}

static bool open_file(cm_disk_file *file, const cm_stream_plan *plan, cm_error *err)
{
    if (plan->origin.storage == CM_AS_IT_IS)
        return open_stretch(file, plan, err);
    cm_stream *member = file->member = stream_new(plan->path, plan->origin.packed_size, err);
    return member && open_stretch(&member->file, plan, err) &&
           (member->decoder = cm_member_decoder(&member->file, plan, err));
}

cm_stream *cm_stream_open(const cm_stream_plan *plan, cm_error *err)
{
    cm_stream *stream = stream_new(plan->path, plan->size, err);
    if (stream && open_file(&stream->file, plan, err) && choose_decoder(stream, plan, err))
        return stream;
    cm_stream_close(stream);
    return NULL;
}

void cm_stream_close(cm_stream *stream)
{
    if (!stream)
        return;
    if (stream->decoder)
        stream->decoder->close(stream->decoder);
    cm_stream_close(stream->file.member);
    if (stream->file.descriptor >= 0)
        close(stream->file.descriptor);
    cm_kept_free(&stream->kept);
    free(stream);
}

static void move_decoder_before(cm_stream *stream, uint64_t offset)
{
    cm_decoder *decoder = stream->decoder;
    uint64_t entry = decoder->entry_before ? decoder->entry_before(decoder, offset) : 0;
    if (offset < stream->position || entry > stream->position) {
        decoder->restart(decoder, entry);
        stream->position = entry;
        cm_error_clear(&stream->fault);
    }
}

static const cm_decoded *end_mark(cm_stream *stream, cm_error *err)
{
    cm_decoded *mark = cm_kept_reuse(&stream->kept, err);
    if (mark)
        mark->offset = stream->size;
    return mark;
}

static const cm_decoded *decode_until(cm_stream *stream, uint64_t offset, cm_error *err)
{
    move_decoder_before(stream, offset);
    while (cm_ok(&stream->fault)) {
        cm_decoded *fresh = cm_kept_reuse(&stream->kept, err);
        size_t length;
        if (!fresh)
            return NULL;
        if (!stream->decoder->next(stream->decoder, fresh->bytes, &length, &stream->fault))
            break;
        fresh->offset = stream->position;
        fresh->length = length;
        stream->position += length;
        if (length)
            cm_kept_keep(&stream->kept);
        else
            stream->size = stream->position;
        if (length == 0 || offset < stream->position)
            return fresh;
    }
    cm_error_set(err, stream->fault.status, "%s", stream->fault.message);
    return NULL;
}

/* The block that holds `offset`; an empty one past the end, and NULL on failure. */
static const cm_decoded *block_at(cm_stream *stream, uint64_t offset, cm_error *err)
{
    const cm_decoded *kept = cm_kept_find(&stream->kept, offset);
    if (kept || !cm_kept_widen(&stream->kept, LEAST_KEPT, err))
        return kept;
    if (offset >= stream->size)
        return end_mark(stream, err);
    if (!stream->is_given)
        return decode_until(stream, offset, err);
    stream->has_starved = true;
    cm_error_set(err, CM_FAILED, "%s was not passed on that far", stream->file.path);
    return NULL;
}

bool cm_stream_read(cm_stream *stream, uint64_t offset, char *bytes, size_t size, size_t *got, cm_error *err)
{
    if (!stream->decoder) {
        stream->file.offset = offset;
        return cm_disk_file_next(&stream->file, bytes, size, got, err);
    }
    for (*got = 0; *got < size;) {
        const cm_decoded *kept = block_at(stream, offset + *got, err);
        if (!kept)
            return false;
        if (kept->length == 0)
            break;
        size_t skipped = offset + *got - kept->offset;
        size_t length = CM_MIN(size - *got, kept->length - skipped);
        memcpy(bytes + *got, kept->bytes + skipped, length);
        *got += length;
    }
    return true;
}

uint64_t cm_stream_consumed(const cm_stream *stream)
{
    return CM_MIN(stream->file.offset, stream->file.size);
}

uint64_t cm_stream_memory(const cm_stream *stream)
{
    return stream->decoder && stream->decoder->memory ? stream->decoder->memory(stream->decoder) : 0;
}

/* A member of an archive that needs no more decoding is read straight from the archive's stream. */
static cm_stream *with_blocks(cm_stream *stream)
{
    return stream->decoder ? stream : stream->file.member;
}

bool cm_stream_keep(cm_stream *stream, uint64_t size, cm_error *err)
{
    return cm_kept_widen(&with_blocks(stream)->kept,
                         CM_MAX(size / CM_DECODER_BLOCK + ROUGH_EDGES, LEAST_KEPT), err);
}

const cm_decoded *cm_stream_lend(cm_stream *stream, uint64_t offset)
{
    return block_at(with_blocks(stream), offset, &(cm_error){0});
}

cm_decoded *cm_stream_room(cm_stream *stream, cm_error *err)
{
    stream = with_blocks(stream);
    stream->is_given = true;
    return cm_kept_widen(&stream->kept, LEAST_KEPT, err) ? cm_kept_reuse(&stream->kept, err) : NULL;
}

void cm_stream_take(cm_stream *stream, const cm_decoded *room)
{
    if (room->length)
        cm_kept_keep(&with_blocks(stream)->kept);
    else
        with_blocks(stream)->size = room->offset;
}

bool cm_stream_has_starved(cm_stream *stream)
{
    const bool starved = with_blocks(stream)->has_starved;
    with_blocks(stream)->has_starved = false;
    return starved;
}
