#include "formats/event_store/shared_arrays.h"

#include <stdio.h>

#include "exchange/blocks.h"
#include "exchange/collect.h"
#include "formats/event_store/catalogue.h"

/* A reader holds a chunk of each column, so those of a wide log are smaller. All in items. */
#define LARGEST_CHUNK (64 * CM_KIB)
#define SMALLEST_CHUNK (4 * CM_KIB)
#define ALL_COLUMNS (4 * CM_MIB)

bool cm_shared_arrays_open(cm_shared_arrays *arrays, cm_workspace space, const cm_options *options,
                           size_t columns, cm_error *err)
{
    static const char head[CM_CATALOGUE_HEAD];
    *arrays = (cm_shared_arrays){.entries = cm_spool_new(space.scratch, space.memory / 8),
                                 .largest_chunk =
                                     CM_CLAMP(ALL_COLUMNS / (columns + 1), SMALLEST_CHUNK, LARGEST_CHUNK)};
    if (cm_shared_file_open(&arrays->file, space, options, err) && space.team->rank == 0)
        cm_shared_file_add(&arrays->file, (cm_text){head, sizeof head}, err);
    return cm_team_agree(space.team, err);
}

static void add_entry(cm_shared_arrays *arrays, const char *name, cm_catalogue_entry entry, cm_error *err)
{
    snprintf(entry.name, sizeof entry.name, "%s", name);
    if (arrays->file.team->rank == 0 && cm_ok(err))
        cm_spool_append(&arrays->entries, &entry, sizeof entry, err);
}

bool cm_shared_arrays_set(cm_shared_arrays *arrays, const char *name, int64_t value, cm_error *err)
{
    add_entry(arrays, name, (cm_catalogue_entry){.value = value}, err);
    return cm_team_agree(arrays->file.team, err);
}

/* A last chunk takes the room of a whole one, so all are made about as full. */
static uint32_t chunk_of(uint64_t count, size_t largest)
{
    const uint64_t chunks = (count + largest - 1) / largest;
    return count ? (uint32_t)((count + chunks - 1) / chunks) : 1;
}

static void add_chunk(cm_shared_arrays *arrays, cm_array_kind kind, cm_text items, size_t capacity,
                      cm_error *err)
{
    cm_chunk_coder *coder = &arrays->coder;
    if (!cm_chunk_encode(coder, kind, items, capacity, err))
        return;
    const cm_catalogue_chunk chunk = {(uint32_t)coder->chunk.length, coder->deflated};
    if (cm_shared_file_add(&arrays->file, cm_buffer_text(&coder->chunk), err))
        cm_spool_append(&arrays->entries, &chunk, sizeof chunk, err);
}

bool cm_shared_arrays_add(cm_shared_arrays *arrays, const char *name, cm_array_kind kind,
                          const cm_buckets *buckets, uint32_t bucket, cm_error *err)
{
    cm_team *team = arrays->file.team;
    uint64_t count = cm_ok(err) ? cm_buckets_size(buckets, bucket) / cm_array_item_size(kind) : 0;
    cm_team_sum(team, &count, 1);
    const uint32_t chunk = chunk_of(count, arrays->largest_chunk);
    const size_t chunk_bytes = chunk * cm_array_item_size(kind);
    add_entry(arrays, name, (cm_catalogue_entry){.value = (int64_t)count, .chunk = chunk, .kind = kind}, err);
    cm_blocks blocks;
    cm_blocks_open(&blocks, team, buckets, bucket, chunk_bytes, err);
    for (cm_text items; cm_ok(err) && (items = cm_blocks_next(&blocks, chunk_bytes, err)).length;)
        add_chunk(arrays, kind, items, chunk, err);
    cm_blocks_free(&blocks);
    const bool added = cm_shared_file_end_round(&arrays->file, &(bool){false}, err) &&
                       cm_collect(team, &arrays->entries, err);
    if (team->rank)
        cm_spool_clear(&arrays->entries);
    return added;
}

bool cm_shared_arrays_close(cm_shared_arrays *arrays, const cm_observer *observer, cm_error *err)
{
    cm_shared_file *file = &arrays->file;
    if (cm_team_agree(file->team, err) && file->team->rank == 0)
        cm_catalogue_write(&arrays->entries, file->path.bytes, file->name, &file->size, err);
    cm_chunk_coder_free(&arrays->coder);
    cm_spool_free(&arrays->entries);
    return cm_shared_file_close(file, observer, err);
}
