/* Decodes a member of a zip archive, and holds it to the size and the checksum in the archive's directory. */
#include <stdlib.h>

#include "files/stream/inflater.h"

typedef struct {
    cm_decoder base;
    uint64_t size;
    cm_origin origin;
    cm_inflater inflater;
    uint64_t position;
    uint32_t checksum;
} member_decoder;

static bool check_end(member_decoder *member, cm_error *err)
{
    cm_inflater *inflater = &member->inflater;
    char surplus;
    size_t got = 0;
    if (!cm_inflater_run(inflater, &surplus, 1, &got, err))
        return false;
    if (got || member->position != member->size)
        return cm_disk_file_damaged(inflater->file, "its size is not the one that the archive states", err);
    return member->checksum == member->origin.checksum ||
           cm_disk_file_damaged(inflater->file, "its checksum is wrong", err);
}

static bool member_next(cm_decoder *decoder, char *bytes, size_t *got, cm_error *err)
{
    member_decoder *member = (member_decoder *)decoder;
    size_t size = CM_MIN(CM_DECODER_BLOCK, member->size - member->position);
    *got = 0;
    if (!(member->origin.storage == CM_DEFLATED_MEMBER
              ? cm_inflater_run(&member->inflater, bytes, size, got, err)
              : cm_disk_file_next(member->inflater.file, bytes, size, got, err)))
        return false;
    member->position += *got;
    member->checksum = cm_crc32(member->checksum, bytes, *got);
    return (*got == size && member->position < member->size) || check_end(member, err);
}

static void member_restart(cm_decoder *decoder, uint64_t entry)
{
    member_decoder *member = (member_decoder *)decoder;
    member->position = entry;
    member->checksum = 0;
    cm_inflater_rewind(&member->inflater);
    if (member->origin.storage == CM_DEFLATED_MEMBER)
        cm_inflater_begin(&member->inflater);
}

static void member_close(cm_decoder *decoder)
{
    cm_inflater_close(&((member_decoder *)decoder)->inflater);
    free(decoder);
}

cm_decoder *cm_member_decoder(cm_disk_file *file, const cm_stream_plan *plan, cm_error *err)
{
    member_decoder *member = cm_allocate(1, sizeof *member, err);
    if (!member)
        return NULL;
    member->base = (cm_decoder){.next = member_next, .restart = member_restart, .close = member_close};
    member->size = plan->size;
    member->origin = plan->origin;
    if (!cm_inflater_open(&member->inflater, file, false, err)) {
        member_close(&member->base);
        return NULL;
    }
    member_restart(&member->base, 0);
    return &member->base;
}
