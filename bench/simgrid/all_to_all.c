/* The non-blocking all-to-all, in place of SimGrid's, which follows a million messages one by one for a
 * thousand ranks. All ranks share an address space, so the last to arrive copies all messages.
 *
 * Each message costs its sender and its receiver MESSAGE_US of their time. Nothing moves until all ranks have
 * arrived. Then a rank's link is busy with the larger of what it sends and receives, after what it still
 * carries. */
#include <mpi.h>
#include <simgrid/engine.h>
#include <simgrid/semaphore.h>
#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "clock.h"

#define MOST_UNDER_WAY 8

/* The messages of one direction, in bytes. Without `counts`, all have `count` and lie side by side. */
typedef struct {
    char *bytes;
    const int *counts, *offsets;
    int count;
} messages;

/* One rank's part in one exchange. Its address is the request. */
typedef struct {
    messages out, in;
    sg_sem_t copied;
    double ends;
} part;

typedef struct {
    part parts[MOST_UNDER_WAY];
    double link_free;
} member;

typedef struct {
    int arrived[MOST_UNDER_WAY];
    member members[];
} cluster;

static cluster *shared;
static int rank, ranks;
static size_t exchanges;

static size_t size_of(const messages *all, int peer)
{
    return (size_t)(all->counts ? all->counts[peer] : all->count);
}

static char *place_of(const messages *all, int peer)
{
    return all->bytes + (all->counts ? all->offsets[peer] : peer * all->count);
}

/* Those that cross the link of `own`. */
static double bytes_in(const messages *all, int own)
{
    size_t bytes = 0;
    for (int peer = 0; peer < ranks; peer++)
        bytes += peer == own ? 0 : size_of(all, peer);
    return (double)bytes;
}

static void pay_for(const messages *all)
{
    int count = 0;
    for (int peer = 0; peer < ranks; peer++)
        count += peer != rank && size_of(all, peer);
    sim_spend(count * sim_setting("MESSAGE_US") * 1e-6);
}

static void carry_out(size_t slot)
{
    const double now = simgrid_get_clock(), rate = sim_setting("LINK_GBITS") * 1e9 / 8;
    const double latency =
        ranks > 1 ? 2 * sim_setting("LATENCY_US") * 1e-6 : 0; /* to the switch and from it */
    for (int to = 0; to < ranks; to++) {
        member *receiver = &shared->members[to];
        part *own = &receiver->parts[slot];
        for (int from = 0; from < ranks; from++)
            if (size_of(&own->in, from))
                memcpy(place_of(&own->in, from), place_of(&shared->members[from].parts[slot].out, to),
                       size_of(&own->in, from));
        receiver->link_free =
            CM_MAX(now, receiver->link_free) + CM_MAX(bytes_in(&own->in, to), bytes_in(&own->out, to)) / rate;
        own->ends = receiver->link_free + latency;
    }
    shared->arrived[slot] = 0;
    for (int to = 0; to < ranks; to++)
        sg_sem_release(shared->members[to].parts[slot].copied);
}

static int arrive(messages out, messages in, MPI_Request *request)
{
    const size_t slot = exchanges++ % MOST_UNDER_WAY;
    part *own = &shared->members[rank].parts[slot];
    own->out = out;
    own->in = in;
    *request = (MPI_Request)own;
    pay_for(&out);
    smpi_bench_end();
    if (++shared->arrived[slot] == ranks)
        carry_out(slot);
    smpi_bench_begin();
    return MPI_SUCCESS;
}

/* The linker sends the program's calls here. It exchanges only bytes, and only among all ranks. */
/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp, misc-unused-parameters) */
#pragma GCC diagnostic ignored "-Wunused-parameter"
__typeof__(MPI_Init_thread) __real_MPI_Init_thread, __wrap_MPI_Init_thread;
__typeof__(MPI_Ialltoall) __wrap_MPI_Ialltoall;
__typeof__(MPI_Ialltoallv) __wrap_MPI_Ialltoallv;
__typeof__(MPI_Wait) __wrap_MPI_Wait;
__typeof__(MPI_Test) __wrap_MPI_Test;

int __wrap_MPI_Init_thread(int *argc, char ***argv, int required, int *provided)
{
    __real_MPI_Init_thread(argc, argv, required, provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (rank == 0 && !(shared = calloc(1, sizeof *shared + (size_t)ranks * sizeof(member))))
        abort();
    MPI_Bcast(&shared, sizeof(void *), MPI_BYTE, 0, MPI_COMM_WORLD);
    for (size_t slot = 0; slot < MOST_UNDER_WAY; slot++)
        shared->members[rank].parts[slot].copied = sg_sem_init(0);
    return MPI_Barrier(MPI_COMM_WORLD);
}

int __wrap_MPI_Ialltoall(const void *out, int out_count, MPI_Datatype out_type, void *in, int in_count,
                         MPI_Datatype in_type, MPI_Comm communicator, MPI_Request *request)
{
    return arrive((messages){(char *)out, .count = out_count}, (messages){in, .count = in_count}, request);
}

int __wrap_MPI_Ialltoallv(const void *out, const int *out_counts, const int *out_offsets,
                          MPI_Datatype out_type, void *in, const int *in_counts, const int *in_offsets,
                          MPI_Datatype in_type, MPI_Comm communicator, MPI_Request *request)
{
    return arrive((messages){(char *)out, out_counts, out_offsets, 0},
                  (messages){in, in_counts, in_offsets, 0}, request);
}

int __wrap_MPI_Wait(MPI_Request *request, MPI_Status *status)
{
    const part *own = (const part *)*request;
    *request = MPI_REQUEST_NULL;
    if (!own)
        return MPI_SUCCESS;
    smpi_bench_end();
    sg_sem_acquire(own->copied);
    smpi_bench_begin();
    sim_spend(own->ends - simgrid_get_clock());
    pay_for(&own->in);
    return MPI_SUCCESS;
}

int __wrap_MPI_Test(MPI_Request *request, int *done, MPI_Status *status)
{
    *done = *request == MPI_REQUEST_NULL;
    return MPI_SUCCESS;
}
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp, misc-unused-parameters) */
