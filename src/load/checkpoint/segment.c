#include "load/checkpoint/segment.h"

#include <stdlib.h>

#include "base/json.h"
#include "base/varint.h"
#include "load/checkpoint/folder.h"
#include "load/checkpoint/format_1.h"

#define BLOCK_BYTES (128 * CM_KIB)

/* A block's tag is the number of a dictionary in part 0. In the others it is one of these, or FIRST_BUCKET
 * plus a bucket. */
enum { REJECTIONS, DOUBTS, FIRST_BUCKET };

static cm_sort *remarks_of(const cm_segment *segment, uint32_t tag)
{
    return tag == REJECTIONS ? &segment->intake->rejections.sort : &segment->intake->doubts.sort;
}

static char *path_of(const cm_segment *segment, uint64_t number, size_t part, cm_error *err)
{
    return cm_checkpoint_journal_path(segment->job->options->checkpoint, number, part, err);
}

static bool open_part(const cm_segment *segment, const json_t *entry, size_t part, cm_journal *journal,
                      cm_error *err)
{
    const json_t *mark = json_array_get(json_object_get(entry, "parts"), part);
    uint64_t number = cm_json_count_at(entry, "number");
    cm_journal_mark end = {(uint64_t)json_integer_value(json_array_get(mark, 0)),
                           (uint64_t)json_integer_value(json_array_get(mark, 1))};
    cm_journal_close(journal);
    return cm_journal_open(journal, path_of(segment, number, part, err), end, err);
}

static bool fail_tag(const cm_journal *journal, cm_error *err)
{
    return cm_fail_damaged(journal->path, "has a block of an unknown kind", err);
}

static void add_names(cm_names *names, cm_text block, cm_error *err)
{
    for (const char *at = block.bytes; at < block.bytes + block.length && cm_ok(err);)
        cm_dictionary_add(&names->dictionary, cm_counted_take(&at), err);
    names->shared = names->dictionary.count;
}

bool cm_segment_replay_names(cm_segment *segment, const json_t *earlier, cm_error *err)
{
    cm_journal journal = {0};
    uint32_t kind;
    cm_text block;
    for (size_t i = 0; i < json_array_size(earlier) && cm_ok(err); i++) {
        open_part(segment, json_array_get(earlier, i), 0, &journal, err);
        while (cm_ok(err) && cm_journal_next(&journal, &kind, &block, err))
            if (kind < segment->intake->plan.dictionaries->count || fail_tag(&journal, err))
                add_names(&segment->intake->plan.dictionaries->items[kind], block, err);
    }
    cm_journal_close(&journal);
    return cm_team_agree(&segment->job->team, err);
}

typedef struct {
    cm_segment *segment;
    const json_t *entry;
    size_t next_part, end_part; /* this rank's share */
    cm_journal journal;
    cm_buffer records; /* which may span blocks */
    cm_buffer upgraded, last_id;
} replay;

/* Takes a record off the front, in today's format. None if the rest is no whole one. */
static const char *take_record(replay *r, cm_text *rest, cm_error *err)
{
    const cm_intake_plan *plan = &r->segment->intake->plan;
    if (!json_object_get(r->entry, "format"))
        return cm_upgrade_record(rest, &plan->router->layout, plan->columns->schema, &r->upgraded, err)
                   ? r->upgraded.bytes
                   : NULL;
    const cm_text record = cm_record_at_front(&plan->router->layout, *rest);
    *rest = cm_text_after(*rest, record.length);
    return record.length ? record.bytes : NULL;
}

static void route_records(replay *r, cm_text block, cm_error *err)
{
    if (!cm_buffer_append(&r->records, block.bytes, block.length, err))
        return;
    cm_text rest = cm_buffer_text(&r->records);
    for (const char *record; cm_ok(err) && (record = take_record(r, &rest, err));)
        cm_router_forward(r->segment->intake->plan.router, CM_HOME_RANK, record, &r->last_id, err);
    memmove(r->records.bytes, rest.bytes, rest.length);
    r->records.length = rest.length;
}

static size_t replay_block(void *context, cm_outbox *outbox, cm_error *err)
{
    (void)outbox; /* it is the router's */
    replay *r = context;
    uint32_t tag;
    cm_text block;
    while (!cm_journal_next(&r->journal, &tag, &block, err))
        if (!cm_ok(err) || r->next_part == r->end_part ||
            !open_part(r->segment, r->entry, r->next_part++, &r->journal, err))
            return 0;
    if (tag >= FIRST_BUCKET)
        route_records(r, block, err);
    for (size_t at = 0; tag < FIRST_BUCKET && at < block.length && cm_ok(err);
         at += cm_pair_size(cm_pair_at(block.bytes + at)))
        cm_sort_add(remarks_of(r->segment, tag), cm_pair_at(block.bytes + at), err);
    return cm_ok(err) ? block.length : 0;
}

bool cm_segment_replay_records(cm_segment *segment, const json_t *earlier, cm_error *err)
{
    bool replayed = true;
    for (size_t i = 0; replayed && i < json_array_size(earlier); i++) {
        const json_t *entry = json_array_get(earlier, i);
        uint64_t begin, end, ranks = CM_MAX(json_array_size(json_object_get(entry, "parts")), 1) - 1;
        cm_team_share(&segment->job->team, ranks, &begin, &end);
        replay r = {.segment = segment, .entry = entry, .next_part = begin + 1, .end_part = end + 1};
        cm_router *router = segment->intake->plan.router;
        replayed = cm_post_all(&router->post, router->round_bytes, replay_block, &r, err);
        cm_journal_close(&r.journal);
        cm_buffer_free(&r.records);
        cm_buffer_free(&r.upgraded);
        cm_buffer_free(&r.last_id);
    }
    return replayed;
}

bool cm_segment_begin(cm_segment *segment, uint64_t number, cm_error *err)
{
    uint32_t count = cm_buckets_count(segment->buckets);
    segment->number = number;
    segment->saved_bytes = cm_allocate(count, sizeof *segment->saved_bytes, err);
    for (uint32_t bucket = 0; segment->saved_bytes && bucket < count; bucket++)
        segment->saved_bytes[bucket] = cm_buckets_size(segment->buckets, bucket);
    for (uint32_t kind = 0; kind < segment->intake->plan.dictionaries->count; kind++)
        segment->saved_names[kind] = segment->intake->plan.dictionaries->items[kind].shared;
    for (uint32_t tag = 0; tag < FIRST_BUCKET; tag++)
        segment->saved_remarks[tag] = cm_spool_size(&remarks_of(segment, tag)->pairs);
    /* Made now, so that a folder which some rank cannot reach is refused before any work is done. */
    size_t rank = segment->job->team.rank;
    return cm_journal_create(&segment->own, path_of(segment, number, rank + 1, err), err) &&
           (rank || cm_journal_create(&segment->names, path_of(segment, number, 0, err), err));
}

/* Writes and empties the block if it has at least so many bytes. */
static void flush(cm_journal *journal, uint32_t tag, cm_buffer *block, size_t least, cm_error *err)
{
    if (block->length >= least && cm_ok(err) && cm_journal_append(journal, tag, cm_buffer_text(block), err))
        block->length = 0;
}

static void save_names(cm_segment *segment, uint32_t kind, cm_buffer *block, cm_error *err)
{
    const cm_names *names = &segment->intake->plan.dictionaries->items[kind];
    for (size_t *id = &segment->saved_names[kind]; *id < names->shared && cm_ok(err); ++*id) {
        cm_counted_append(block, cm_dictionary_text(&names->dictionary, *id), err);
        flush(&segment->names, kind, block, BLOCK_BYTES, err);
    }
    flush(&segment->names, kind, block, 1, err);
}

static void save_remarks(cm_segment *segment, uint32_t tag, cm_buffer *block, cm_error *err)
{
    cm_spool_reader reader = {.spool = &remarks_of(segment, tag)->pairs,
                              .offset = segment->saved_remarks[tag]};
    for (cm_pair pair; cm_ok(err) && cm_pair_next(&reader, &pair, err) && cm_pair_append(block, pair, err);)
        flush(&segment->own, tag, block, BLOCK_BYTES, err);
    flush(&segment->own, tag, block, 1, err);
    segment->saved_remarks[tag] = cm_spool_size(reader.spool);
    cm_spool_reader_free(&reader);
}

static void save_bucket(cm_segment *segment, uint32_t bucket, cm_buffer *block, cm_error *err)
{
    uint64_t *saved = &segment->saved_bytes[bucket];
    while (*saved < cm_buckets_size(segment->buckets, bucket) && cm_ok(err)) {
        cm_buckets_read(segment->buckets, bucket, *saved, BLOCK_BYTES, block, err);
        *saved += block->length;
        flush(&segment->own, FIRST_BUCKET + bucket, block, 1, err);
    }
}

static void save_news(cm_segment *segment, cm_error *err)
{
    cm_buffer block = {0};
    for (uint32_t bucket = 0; bucket < cm_buckets_count(segment->buckets); bucket++)
        save_bucket(segment, bucket, &block, err);
    for (uint32_t tag = 0; tag < FIRST_BUCKET; tag++)
        save_remarks(segment, tag, &block, err);
    cm_journal_sync(&segment->own, err);
    if (segment->job->team.rank == 0) {
        for (uint32_t kind = 0; kind < segment->intake->plan.dictionaries->count; kind++)
            save_names(segment, kind, &block, err);
        cm_journal_sync(&segment->names, err);
    }
    cm_buffer_free(&block);
}

json_t *cm_segment_extend(cm_segment *segment, cm_error *err)
{
    const cm_team *team = &segment->job->team;
    cm_journal_mark *marks = cm_allocate(team->size + 1, sizeof *marks, err);
    json_t *entry = NULL;
    cm_post_receive(&segment->intake->plan.router->post, err);
    save_news(segment, err);
    if (cm_team_agree(team, err) && marks) {
        marks[0] = segment->names.at;
        cm_team_broadcast(team, marks, sizeof *marks);
        cm_team_gather_all(team, &segment->own.at, sizeof *marks, marks + 1);
        json_t *parts = json_array();
        for (size_t part = 0; part <= team->size; part++)
            cm_json_append(&parts,
                           json_pack("[II]", (json_int_t)marks[part].size, (json_int_t)marks[part].checksum));
        entry = json_pack("{sI si so}", "number", (json_int_t)segment->number, "format",
                          CM_CHECKPOINT_VERSION, "parts", parts);
    }
    free(marks);
    return entry;
}

void cm_segment_free(cm_segment *segment)
{
    cm_journal_close(&segment->names);
    cm_journal_close(&segment->own);
    free(segment->saved_bytes);
    *segment = (cm_segment){0};
}
