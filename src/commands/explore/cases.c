#include <stdlib.h>

#include "analyses/measure.h"
#include "ask/question.h"
#include "base/memory.h"
#include "commands/explore/routes.h"
#include "commands/explore/rows.h"
#include "exchange/collect.h"

/* In a spool, its id follows it. */
typedef struct {
    cm_case_span span;
    uint64_t is_exact;
    cm_text id; /* owned, once it is kept */
} entry;

/* The first cases so far. They are put in order and cut whenever there are twice as many as wanted. */
typedef struct {
    cm_text wanted_id;
    size_t limit;
    const cm_selection *selection;
    cm_measures measures;

    entry *entries;
    size_t count, capacity;
    bool was_cut; /* then nothing after entry `limit - 1` is wanted */
    uint64_t total;
} ranking;

static int compare_entries(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    return a->is_exact != b->is_exact             ? CM_COMPARE(b->is_exact, a->is_exact)
           : a->span.duration != b->span.duration ? CM_COMPARE(b->span.duration, a->span.duration)
                                                  : cm_text_compare(a->id, b->id);
}

static void keep_first(ranking *r, size_t count)
{
    if (r->count)
        qsort(r->entries, r->count, sizeof *r->entries, compare_entries);
    while (r->count > count)
        free((char *)r->entries[--r->count].id.bytes);
}

static bool offer(ranking *r, entry offered, cm_error *err)
{
    if (r->was_cut && compare_entries(&offered, &r->entries[r->limit - 1]) > 0)
        return true;
    char *id = CM_RESERVE(r->entries, r->capacity, r->count + 1, err) ? cm_allocate(offered.id.length, 1, err)
                                                                      : NULL;
    if (!id)
        return false;
    offered.id.bytes = memcpy(id, offered.id.bytes, offered.id.length);
    r->entries[r->count++] = offered;
    if (r->count == 2 * r->limit) {
        keep_first(r, r->limit);
        r->was_cut = true;
    }
    return true;
}

static bool take(void *context, const cm_block *block, cm_error *err)
{
    ranking *r = context;
    const cm_text wanted = r->wanted_id;
    r->measures.calendar = r->selection->calendar;
    bool taken = cm_measure(&r->measures, block, err);
    for (size_t c = 0; taken && c < cm_block_closed(block); c++) {
        const cm_text id = cm_block_id(block, c);
        if (wanted.length && !memmem(id.bytes, id.length, wanted.bytes, wanted.length))
            continue;
        r->total++;
        taken = offer(r, (entry){r->measures.spans[c], id.length == wanted.length, id}, err);
    }
    return taken;
}

/* Collective: leaves the first cases of all ranks in rank 0's ranking. */
static bool merge(ranking *r, cm_job *job, cm_error *err)
{
    cm_spool others = cm_spool_new(&job->scratch, CM_MIB);
    if (job->team.rank > 0)
        keep_first(r, r->limit);
    for (size_t i = 0; job->team.rank > 0 && i < r->count; i++)
        if (cm_spool_append(&others, &r->entries[i], sizeof(entry), err))
            cm_spool_append(&others, r->entries[i].id.bytes, r->entries[i].id.length, err);
    cm_team_sum(&job->team, &r->total, 1);
    cm_spool_reader reader = {.spool = &others};
    if (cm_collect(&job->team, &others, err) && job->team.rank == 0)
        for (entry next; cm_ok(err) && cm_spool_next(&reader, &next, sizeof next, err);)
            if ((next.id.bytes = cm_spool_take(&reader, next.id.length, err)))
                offer(r, next, err);
    keep_first(r, r->limit);
    cm_spool_reader_free(&reader);
    cm_spool_free(&others);
    return cm_ok(err);
}

static void write_ranking(cm_inquiry *inquiry, const ranking *r, bool timed)
{
    static const cm_field fields[] = {{"case", CM_FIELD_TEXT, false},
                                      {"start", CM_FIELD_TIME, false},
                                      {"end", CM_FIELD_TIME, false},
                                      {"duration_s", CM_FIELD_SECONDS, false},
                                      {"events", CM_FIELD_COUNT, false}};
    cm_page_json *json = &inquiry->json;
    cm_page_open(json, '{');
    cm_page_key(json, "total");
    cm_page_count(json, r->total);
    cm_json_write_columns(json, fields, CM_COUNT_OF(fields));
    cm_page_key(json, "rows");
    cm_page_open(json, '[');
    for (size_t i = 0; i < r->count; i++) {
        const cm_case_span span = r->entries[i].span;
        cm_value row[] = {CM_VALUE(text, r->entries[i].id), CM_VALUE(time, span.start),
                          CM_VALUE(time, span.end), CM_SECONDS(span.duration), CM_VALUE(count, span.events)};
        row[1].is_empty = row[2].is_empty = row[3].is_empty = !timed;
        cm_json_write_row(json, NULL, fields, row, CM_COUNT_OF(row));
    }
    cm_page_close(json, ']');
    cm_inquiry_close_object(inquiry);
}

bool cm_route_cases(cm_inquiry *inquiry, cm_error *err)
{
    const char *wanted = "";
    cm_mined mined = {0};
    ranking r = {.limit = 100, .selection = &mined.selection, .measures = {.wanted = CM_MEASURE_SPANS}};
    if (cm_inquiry_text(inquiry, "find", &wanted, err))
        cm_inquiry_limit(inquiry, &r.limit, err);
    r.wanted_id = cm_text_of(wanted);
    if (cm_inquiry_turn_to(inquiry, CM_MINE, err)) {
        const cm_question question = {.options = inquiry->options,
                                      .tables = &(cm_words){0},
                                      .sink = {take, &r},
                                      .parts = CM_HAS_IDS,
                                      .may_be_empty = true};
        if (cm_mine(&inquiry->job, &question, &mined, err) && merge(&r, &inquiry->job, err))
            write_ranking(inquiry, &r, mined.log.schema.timed);
    }
    keep_first(&r, 0);
    free(r.entries);
    cm_measures_free(&r.measures);
    cm_mined_free(&mined);
    return cm_ok(err);
}
