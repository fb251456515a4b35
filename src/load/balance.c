#include "load/balance.h"

#include "base/memory.h"
#include "load/cases/record_reader.h"

#include <stdlib.h>

/* The buckets that go are laid end to end, over all ranks, and so is the room of the ranks below the mean. A
 * bucket goes to the rank whose room has its middle. So each rank plans its own moves, from the loads alone.
 */
typedef struct {
    cm_router *router;
    uint64_t *loads, mean;
    uint32_t *leaving, count, next; /* this rank's buckets */

    uint64_t place; /* of the next bucket, less the room of the ranks before `target` */
    size_t target;
    cm_record_reader reader;
    cm_buffer id;
} move;

static int largest_first(const void *a, const void *b, void *buckets)
{
    const int order =
        CM_COMPARE(cm_buckets_size(buckets, cm_load32(b)), cm_buckets_size(buckets, cm_load32(a)));
    return order ? order : cm_compare_ids(a, b);
}

/* Moving is work too, so a few percent of imbalance are left alone. */
static bool has_too_much(const move *m, size_t rank)
{
    return m->loads[rank] > m->mean + m->mean / 25 + 16 * CM_KIB;
}

/* Keeps the largest buckets, up to the mean. Returns the bytes of the others. */
static uint64_t choose_leaving(move *m)
{
    cm_buckets *buckets = m->router->buckets;
    const uint32_t count = cm_buckets_count(buckets);
    uint64_t kept = 0, surplus = 0;
    for (uint32_t bucket = 0; bucket < count; bucket++)
        m->leaving[bucket] = bucket;
    qsort_r(m->leaving, count, sizeof *m->leaving, largest_first, buckets);
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t size = cm_buckets_size(buckets, m->leaving[i]);
        const bool stays = size == 0 || kept == 0 || kept + size / 2 <= m->mean;
        *(stays ? &kept : &surplus) += size;
        if (!stays)
            m->leaving[m->count++] = m->leaving[i];
    }
    return surplus;
}

static uint64_t room_of(const move *m, size_t rank)
{
    return m->mean - CM_MIN(m->loads[rank], m->mean);
}

/* False if all room is taken. */
static bool begin_bucket(move *m)
{
    const uint32_t bucket = m->leaving[m->next++];
    const uint64_t size = cm_buckets_size(m->router->buckets, bucket);
    m->place += size / 2;
    for (; m->target < m->router->post.team->size && m->place >= room_of(m, m->target); m->target++)
        m->place -= room_of(m, m->target);
    m->place += size - size / 2;
    cm_record_reader_free(&m->reader);
    m->reader =
        (cm_record_reader){.buckets = m->router->buckets, .bucket = bucket, .layout = &m->router->layout};
    return m->target < m->router->post.team->size;
}

/* Every record gets its id, since the runs of several senders may meet in one bucket. */
static size_t send_record(void *context, cm_outbox *outbox, cm_error *err)
{
    (void)outbox; /* it is the router's */
    move *m = context;
    cm_text record = {0};
    while (!m->reader.buckets || !(record = cm_record_reader_next(&m->reader, err)).length) {
        if (m->reader.buckets)
            cm_buckets_empty(m->router->buckets, m->reader.bucket);
        m->reader.buckets = NULL;
        if (m->next == m->count || !cm_ok(err))
            return 0;
        if (!begin_bucket(m)) {
            m->count = --m->next;
            m->reader.buckets = NULL;
        }
    }
    return cm_router_forward(m->router, m->target, record.bytes, &m->id, err);
}

static void move_surplus(move *m, uint64_t *moved, cm_error *err)
{
    cm_team *team = m->router->post.team;
    uint64_t load = 0, total = 0;
    for (uint32_t bucket = 0; bucket < cm_buckets_count(m->router->buckets); bucket++)
        load += cm_buckets_size(m->router->buckets, bucket);
    cm_team_gather_all(team, &load, sizeof load, m->loads);
    for (size_t rank = 0; rank < team->size; rank++)
        total += m->loads[rank];
    m->mean = total / team->size;
    bool is_uneven = false;
    for (size_t rank = 0; rank < team->size; rank++)
        is_uneven |= has_too_much(m, rank);
    if (!is_uneven)
        return;
    m->place = cm_team_sum_before(team, has_too_much(m, team->rank) ? choose_leaving(m) : 0);
    cm_post_all(&m->router->post, m->router->round_bytes, send_record, m, err);
    *moved = m->count;
    cm_team_sum(team, moved, 1);
}

bool cm_balance(cm_router *router, uint64_t *moved, cm_error *err)
{
    const cm_team *team = router->post.team;
    move m = {.router = router,
              .loads = cm_allocate(team->size, sizeof *m.loads, err),
              .leaving = cm_allocate(cm_buckets_count(router->buckets), sizeof *m.leaving, err)};
    if (cm_team_agree(team, err) && m.loads && m.leaving)
        move_surplus(&m, moved, err);
    free(m.loads);
    free(m.leaving);
    cm_record_reader_free(&m.reader);
    cm_buffer_free(&m.id);
    return cm_ok(err);
}
