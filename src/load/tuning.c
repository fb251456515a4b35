#include "load/tuning.h"

#define LEAST_CHUNK (4 * CM_MIB)
#define CHUNK_PER_PEER (32 * CM_KIB) /* so that messages do not shrink as ranks are added */
#define LEAST_ROUNDS 16 /* in fewer, touching their buffers costs more than the messages that it saves */
/* A chunk of very short rows grows threefold as records, which stand in lanes, the outbox and the inbox. */
#define ROOM_PER_CHUNK 8

#define INPUT_PER_BUCKET (512 * CM_KIB) /* its records are then grouped in the cache */
#define ROOM_PER_BUCKET CM_KIB          /* its last page takes that, however little it holds */
#define LEAST_BUCKETS 8                 /* enough to even out the load */
#define MOST_BUCKETS 1024               /* that a rank fills without outgrowing its cache */

static uint64_t decoded_size(const cm_files *files)
{
    uint64_t size = 0;
    for (const cm_input_facts *facts = files->facts; facts < files->facts + files->paths.count; facts++)
        size += facts->sliced ? facts->decoded_size : facts->size * (facts->compression == CM_PLAIN ? 1 : 8);
    return size;
}

/* The largest that still leaves work for every rank. */
static uint64_t grain_of(const cm_files *files, uint64_t share)
{
    uint64_t grain = 0;
    for (const cm_input_facts *facts = files->facts; facts < files->facts + files->paths.count; facts++)
        grain = facts->grain <= share ? CM_MAX(grain, facts->grain) : grain;
    return grain;
}

uint64_t cm_choose_chunk(const cm_job *job, const cm_files *files)
{
    uint64_t ranks = job->team.size, size = CM_MAX(decoded_size(files), 1);
    uint64_t most = CM_CLAMP(job->memory / 100 * CM_SHARE_ROUNDS / ROOM_PER_CHUNK, CM_KIB, 256 * CM_MIB);
    if (job->options->chunk)
        return CM_MIN(job->options->chunk, most);
    const uint64_t for_peers = CM_MAX(ranks, job->options->lanes) * CHUNK_PER_PEER;
    uint64_t chunk = CM_MIN(CM_MAX(LEAST_CHUNK, CM_MIN(for_peers, size / ranks / LEAST_ROUNDS)), most);
    /* Equal rounds, so that no rank idles through the last. */
    uint64_t slices = ((size - 1) / (chunk * ranks) + 1) * ranks;
    chunk = CM_MAX(size / slices + 1, CM_MIN(chunk, 16 * CM_KIB));
    return CM_MAX(chunk, CM_MIN(grain_of(files, size / ranks), most));
}

uint32_t cm_choose_buckets(const cm_job *job, const cm_files *files)
{
    const uint64_t ranks = job->team.size;
    if (job->options->buckets)
        return (uint32_t)CM_CLAMP(job->options->buckets / ranks, 1, job->memory / ROOM_PER_BUCKET);
    return (uint32_t)CM_CLAMP(decoded_size(files) / ranks / INPUT_PER_BUCKET, LEAST_BUCKETS, MOST_BUCKETS);
}
