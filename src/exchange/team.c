#include "exchange/team.h"

/* Long arrays are reduced piece by piece, so that MPI's working copies stay in the cache. */
#define REDUCED_AT_ONCE ((size_t)16384)
#define SUM_TAG 1

static size_t size_of(MPI_Comm communicator)
{
    int size = 0;
    MPI_Comm_size(communicator, &size);
    return (size_t)size;
}

static size_t rank_in(MPI_Comm communicator)
{
    int rank = 0;
    MPI_Comm_rank(communicator, &rank);
    return (size_t)rank;
}

void cm_team_open(cm_team *team, MPI_Comm communicator)
{
    *team = (cm_team){.rank = rank_in(communicator), .size = size_of(communicator), .began = MPI_Wtime()};
    team->phase_began = team->began;
    MPI_Comm_dup(communicator, &team->communicator);
    MPI_Comm_set_errhandler(team->communicator, MPI_ERRORS_ARE_FATAL);

    MPI_Comm node;
    MPI_Comm_split_type(team->communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    uint64_t nodes = rank_in(node) == 0;
    cm_team_sum(team, &nodes, 1);
    team->nodes = nodes;
    team->node_size = size_of(node);
    MPI_Comm_free(&node);
}

cm_team cm_team_anew(const cm_team *team)
{
    cm_team fresh = *team;
    fresh.shuffle_bytes = 0;
    fresh.began = fresh.phase_began = MPI_Wtime();
    memset(fresh.seconds, 0, sizeof fresh.seconds);
    return fresh;
}

void cm_team_close(cm_team *team)
{
    MPI_Comm_free(&team->communicator);
}

cm_phase cm_team_enter(cm_team *team, cm_phase phase)
{
    cm_phase before = team->phase;
    double now = MPI_Wtime();
    team->seconds[before] += now - team->phase_began;
    team->phase_began = now;
    team->phase = phase;
    return before;
}

double cm_team_seconds(const cm_team *team)
{
    return MPI_Wtime() - team->began;
}

void cm_team_share(const cm_team *team, uint64_t count, uint64_t *begin, uint64_t *end)
{
    *begin = (uint64_t)(((cm_sum)count * team->rank + team->size - 1) / team->size);
    *end = (uint64_t)(((cm_sum)count * (team->rank + 1) + team->size - 1) / team->size);
}

bool cm_team_agree(const cm_team *team, cm_error *err)
{
    return cm_team_agree_on_most(team, NULL, 0, err);
}

bool cm_team_agree_on_most(const cm_team *team, int64_t *values, size_t count, cm_error *err)
{
    int64_t votes[8] = {cm_ok(err) ? 0 : (int64_t)(team->size - team->rank)};
    for (size_t i = 0; i < count; i++)
        votes[i + 1] = values[i];
    cm_team_most(team, votes, count + 1);
    for (size_t i = 0; i < count; i++)
        values[i] = votes[i + 1];
    if (votes[0])
        MPI_Bcast(err, sizeof *err, MPI_BYTE, (int)((int64_t)team->size - votes[0]), team->communicator);
    return votes[0] == 0;
}

void cm_team_sum(const cm_team *team, uint64_t *values, size_t count)
{
    for (size_t at = 0; at < count; at += REDUCED_AT_ONCE)
        MPI_Allreduce(MPI_IN_PLACE, values + at, (int)CM_MIN(count - at, REDUCED_AT_ONCE), MPI_UINT64_T,
                      MPI_SUM, team->communicator);
}

void cm_team_most(const cm_team *team, int64_t *values, size_t count)
{
    for (size_t at = 0; at < count; at += REDUCED_AT_ONCE)
        MPI_Allreduce(MPI_IN_PLACE, values + at, (int)CM_MIN(count - at, REDUCED_AT_ONCE), MPI_INT64_T,
                      MPI_MAX, team->communicator);
}

void cm_team_unite(const cm_team *team, uint64_t *words, size_t count)
{
    for (size_t at = 0; at < count; at += REDUCED_AT_ONCE)
        MPI_Allreduce(MPI_IN_PLACE, words + at, (int)CM_MIN(count - at, REDUCED_AT_ONCE), MPI_UINT64_T,
                      MPI_BOR, team->communicator);
}

/* By doubling distances: Open MPI's MPI_Scan passes the sum through all ranks, one after the other. */
uint64_t cm_team_sum_before(const cm_team *team, uint64_t value)
{
    uint64_t including = value;
    for (size_t distance = 1; distance < team->size; distance *= 2) {
        int to = team->rank + distance < team->size ? (int)(team->rank + distance) : MPI_PROC_NULL;
        int from = team->rank >= distance ? (int)(team->rank - distance) : MPI_PROC_NULL;
        uint64_t earlier = 0;
        MPI_Sendrecv(&including, 1, MPI_UINT64_T, to, SUM_TAG, &earlier, 1, MPI_UINT64_T, from, SUM_TAG,
                     team->communicator, MPI_STATUS_IGNORE);
        including += earlier;
    }
    return including - value;
}

void cm_team_reduce_counts(const cm_team *team, size_t root, void *counts, size_t count, size_t width)
{
    MPI_Datatype type = width == 2 ? MPI_UINT16_T : width == 4 ? MPI_UINT32_T : MPI_UINT64_T;
    const size_t at_once = REDUCED_AT_ONCE * sizeof(uint64_t) / width;
    for (size_t at = 0; at < count; at += at_once) {
        void *piece = (char *)counts + at * width;
        MPI_Reduce(team->rank == root ? MPI_IN_PLACE : piece, team->rank == root ? piece : NULL,
                   (int)CM_MIN(count - at, at_once), type, MPI_SUM, (int)root, team->communicator);
    }
}

void cm_team_reduce(const cm_team *team, uint64_t *values, size_t count)
{
    cm_team_reduce_counts(team, 0, values, count, sizeof *values);
}

/* MPI has no 128-bit numbers. The low half travels as two quarters, which leaves room for their carries. */
void cm_team_reduce_sums(const cm_team *team, size_t root, cm_sum *values, size_t count)
{
    uint64_t parts[3 * 1024];
    for (size_t at = 0; at < count; at += CM_COUNT_OF(parts) / 3) {
        size_t length = CM_MIN(count - at, CM_COUNT_OF(parts) / 3);
        for (size_t i = 0; i < length; i++) {
            parts[3 * i] = (uint32_t)values[at + i];
            parts[3 * i + 1] = (uint32_t)(values[at + i] >> 32);
            parts[3 * i + 2] = (uint64_t)(values[at + i] >> 64);
        }
        cm_team_reduce_counts(team, root, parts, 3 * length, sizeof *parts);
        for (size_t i = 0; i < length; i++)
            values[at + i] =
                parts[3 * i] + ((cm_sum)parts[3 * i + 1] << 32) + ((cm_sum)parts[3 * i + 2] << 64);
    }
}

void cm_team_gather_all(const cm_team *team, const void *mine, size_t size, void *all)
{
    MPI_Allgather(mine, (int)size, MPI_BYTE, all, (int)size, MPI_BYTE, team->communicator);
}

void cm_team_broadcast(const cm_team *team, void *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += CM_GIB)
        MPI_Bcast((char *)bytes + at, (int)CM_MIN(size - at, CM_GIB), MPI_BYTE, 0, team->communicator);
}

bool cm_team_broadcast_buffer(const cm_team *team, cm_buffer *buffer, cm_error *err)
{
    size_t length = buffer->length;
    cm_team_broadcast(team, &length, sizeof length);
    if (team->rank) {
        buffer->length = 0;
        cm_buffer_reserve(buffer, length, err);
    }
    if (!cm_team_agree(team, err))
        return false;
    cm_team_broadcast(team, buffer->bytes, length);
    buffer->length = length;
    return true;
}

static void measure_phases(const cm_team *team, cm_spread *phases)
{
    double least[CM_PHASE_COUNT], total[CM_PHASE_COUNT], most[CM_PHASE_COUNT];
    MPI_Allreduce(team->seconds, least, CM_PHASE_COUNT, MPI_DOUBLE, MPI_MIN, team->communicator);
    MPI_Allreduce(team->seconds, total, CM_PHASE_COUNT, MPI_DOUBLE, MPI_SUM, team->communicator);
    MPI_Allreduce(team->seconds, most, CM_PHASE_COUNT, MPI_DOUBLE, MPI_MAX, team->communicator);
    for (size_t phase = 0; phase < CM_PHASE_COUNT; phase++) {
        double mean = total[phase] / (double)team->size;
        phases[phase] = (cm_spread){least[phase], CM_CLAMP(mean, least[phase], most[phase]), most[phase]};
    }
}

void cm_team_measure(cm_team *team, cm_metrics *metrics)
{
    cm_team_enter(team, team->phase);
    measure_phases(team, metrics->phases);

    int64_t peak = (int64_t)cm_peak_memory();
    cm_team_most(team, &peak, 1);
    metrics->peak_rss_bytes = (uint64_t)peak;
    metrics->shuffle_bytes = team->shuffle_bytes;
    cm_team_sum(team, &metrics->shuffle_bytes, 1);
    metrics->ranks = (int)team->size;
    metrics->nodes = (int)team->nodes;
    metrics->wall_seconds = cm_team_seconds(team);
}
