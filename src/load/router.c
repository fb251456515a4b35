#include "load/router.h"

#define SHORT_RECORD 48 /* is copied with whatever follows it, which needs no branch on its size */
#define AT_ONCE 32
#define READ_AHEAD 2048 /* bytes: the processor itself stops at the end of each page */
#define INBOX_ROUNDS 3  /* very short rows grow that much as records */

_Static_assert(SHORT_RECORD <= CM_PADDING, "a short record is read past its end");

static uint32_t bucket_of(const char *record, uint64_t count)
{
    return (uint32_t)(cm_record_hash(record) * count >> 32);
}

CM_INLINE bool place(cm_buckets *buckets, cm_bucket_tail *tails, uint32_t bucket, const char *record,
                     size_t size, cm_error *err)
{
    char *at = tails[bucket].at;
    if (CM_UNLIKELY((size_t)(tails[bucket].end - at) < CM_MAX(size, SHORT_RECORD)))
        return cm_buckets_append(buckets, bucket, (cm_text){record, size}, err);
    if (CM_LIKELY(size <= SHORT_RECORD))
        memcpy(at, record, SHORT_RECORD);
    else
        memcpy(at, record, size);
    tails[bucket].at = at + size;
    return true;
}

/* The buckets' ends do not stay in the cache. Stores would miss it one after the other, whereas prefetches
 * overlap. */
static bool scatter(cm_record_layout layout, cm_text records, cm_buckets *buckets, cm_error *err)
{
    cm_bucket_tail *tails = cm_buckets_tails(buckets);
    const uint64_t count = cm_buckets_count(buckets);
    const char *record = records.bytes, *ahead = record, *const end = record + records.length;
    while (record < end) {
        const char *const fetched = ahead;
        for (size_t i = 0; i < AT_ONCE && ahead < end; i++, ahead += cm_record_size(&layout, ahead)) {
            const char *at = tails[bucket_of(ahead, count)].at;
            cm_prefetch_at(ahead, READ_AHEAD);
            cm_prefetch_at(at, 0);
            cm_prefetch_at(at, SHORT_RECORD - 1);
        }
        for (size_t size; record < fetched; record += size) {
            size = cm_record_size(&layout, record);
            if (!place(buckets, tails, bucket_of(record, count), record, size, err))
                return false;
        }
    }
    return true;
}

static bool receive(void *context, size_t sender, cm_text records, cm_error *err)
{
    const cm_router *router = context;
    (void)sender;
    return scatter(router->layout, records, router->buckets, err);
}

bool cm_router_init(cm_router *router, cm_team *team, cm_post_plan plan, cm_error *err)
{
    plan.inbox_limit = INBOX_ROUNDS * router->round_bytes;
    plan.sink = (cm_mail_sink){receive, router};
    plan.outbox_size = router->round_bytes; /* mostly too much, but what is not touched costs nothing */
    return cm_post_init(&router->post, team, plan, err);
}

void cm_router_free(cm_router *router)
{
    cm_post_free(&router->post);
    cm_outbox_free(&router->study_lanes);
}

/* With equally many lanes for each rank, a case goes to the same rank as without them. */
bool cm_router_emulate(cm_router *router, size_t ranks, size_t real, cm_error *err)
{
    return ranks / real < 2 || (cm_outbox_init(&router->study_lanes, ranks / real * real, err) &&
                                cm_outbox_expect(&router->study_lanes, router->round_bytes, err));
}

bool cm_router_gather(cm_router *router, cm_error *err)
{
    cm_outbox *lanes = &router->study_lanes, *outbox = &router->post.outbox;
    for (size_t lane = 0; lane < lanes->count && cm_ok(err); lane++)
        cm_outbox_append(outbox, lane * outbox->count / lanes->count, cm_outbox_lane(lanes, lane), err);
    cm_outbox_clear(lanes);
    return cm_ok(err);
}

void cm_router_forget(cm_router *router)
{
    cm_outbox_clear(&router->study_lanes);
    cm_outbox_clear(&router->post.outbox);
}

size_t cm_router_forward(cm_router *router, size_t rank, const char *record, cm_buffer *last_id,
                         cm_error *err)
{
    cm_text id = cm_record_id(&router->layout, record);
    if (id.length)
        last_id->length = 0;
    if (!cm_buffer_append(last_id, id.bytes, id.length, err))
        return 0;
    id = cm_buffer_text(last_id);
    const uint64_t hash = cm_padded_hash(id);
    rank = rank == CM_HOME_RANK ? cm_hash_share(hash, (uint32_t)router->post.outbox.count) : rank;
    const cm_text cells = cm_record_cells(&router->layout, record);
    char *to = cm_outbox_room(&router->post.outbox, rank,
                              cm_record_room(&router->layout, id.length, cells.length), err);
    if (!to)
        return 0;
    const size_t size = cm_record_copy(&router->layout, to, record, id, cells);
    cm_store32(to + CM_RECORD_HASH, (uint32_t)hash);
    router->post.outbox.lanes[rank].length += size;
    return size;
}
