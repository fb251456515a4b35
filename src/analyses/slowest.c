/* --slowest: the longest cases, event by event.
 *
 * A rank passes on a case unless it has already seen enough longer ones. That leaves few, which are sorted.
 */
#include <stdlib.h>

#include "analyses/headline.h"
#include "analyses/registry.h"
#include "base/json.h"
#include "base/page_name.h"
#include "base/strongest.h"
#include "exchange/sort.h"

#define PIECE_EVENTS 1024
#define SHOWN_CASES 100
#define SHOWN_EVENTS 200 /* of each */

enum { RANK, CASE, DURATION, ACTIVITY, START, END, RESOURCE };

static const cm_field fields[] = {
    {"rank", CM_FIELD_COUNT, false},         {"case", CM_FIELD_TEXT, false},
    {"duration_s", CM_FIELD_SECONDS, false}, {"activity", CM_FIELD_ACTIVITY, false},
    {"start", CM_FIELD_TIME, false},         {"end", CM_FIELD_TIME, false},
    {"resource", CM_FIELD_RESOURCE, false}};
static const cm_table_form form = {"slowest", CM_FIELDS(fields)};

typedef struct {
    cm_strongest longest; /* durations plus one, without items if so many do not fit */
    cm_spool events;      /* of the case at hand */
    cm_buffer key;
    cm_sort pieces;
} tally;

static bool is_asked(const cm_options *options)
{
    return options->slowest > 0;
}

static bool open_tally(void *state, const cm_analysis_plan *plan, cm_error *err)
{
    tally *t = state;
    const cm_workspace quarter = cm_workspace_part(plan->space, 4);
    const uint64_t wanted = plan->options->slowest;
    if (wanted <= quarter.memory / sizeof(cm_weighted))
        t->longest = (cm_strongest){.items = cm_allocate(wanted, sizeof(cm_weighted), err), .limit = wanted};
    t->events = cm_spool_new(quarter.scratch, quarter.memory);
    t->pieces = cm_sort_new(cm_workspace_part(plan->space, 2));
    return cm_ok(err);
}

static void close_tally(void *state)
{
    tally *t = state;
    free(t->longest.items);
    cm_spool_free(&t->events);
    cm_buffer_free(&t->key);
    cm_sort_free(&t->pieces);
}

/* A piece's key sorts by duration, the longest first, then by id, and then by the piece's number. UTF-8 has
 * no byte 0xff, so each byte of the id can be raised by one, which frees the zero to end it. */
static bool make_key(cm_buffer *key, int64_t duration, cm_text id, cm_error *err)
{
    key->length = 0;
    if (!cm_buffer_reserve(key, id.length + 1 + 2 * sizeof(uint64_t), err))
        return false;
    cm_store_key64(key->bytes, ~(uint64_t)duration);
    key->length = sizeof(uint64_t);
    for (size_t i = 0; i < id.length; i++)
        key->bytes[key->length++] = (char)((unsigned char)id.bytes[i] + 1);
    key->bytes[key->length] = 0;
    key->length += 1 + sizeof(uint64_t);
    return true;
}

static bool id_of_key(cm_text key, cm_buffer *id, cm_error *err)
{
    id->length = 0;
    if (!cm_buffer_append(id, key.bytes + sizeof(uint64_t), key.length - 1 - 2 * sizeof(uint64_t), err))
        return false;
    for (size_t i = 0; i < id->length; i++)
        id->bytes[i] = (char)((unsigned char)id->bytes[i] - 1);
    return true;
}

static bool opens_case(cm_text key)
{
    return cm_load64(key.bytes + key.length - sizeof(uint64_t)) == 0;
}

static void hold_events(tally *t, const cm_block *block, size_t index, cm_error *err)
{
    for (size_t i = block->firsts[index]; i < block->firsts[index + 1] && cm_ok(err); i++) {
        const cm_event event = cm_block_event(block, i);
        cm_spool_append(&t->events, &event, sizeof event, err);
    }
}

static void pass_on(tally *t, const cm_case_span *span, cm_text id, cm_error *err)
{
    cm_spool_reader reader = {.spool = &t->events};
    make_key(&t->key, span->duration, id, err);
    for (uint64_t first = 0; first < span->events && cm_ok(err); first += PIECE_EVENTS) {
        const size_t size = CM_MIN(span->events - first, PIECE_EVENTS) * sizeof(cm_event);
        const char *events = cm_spool_take(&reader, size, err);
        cm_store_key64(t->key.bytes + t->key.length - sizeof first, first);
        if (events)
            cm_sort_add(&t->pieces, (cm_pair){cm_buffer_text(&t->key), {events, size}}, err);
    }
    cm_spool_reader_free(&reader);
}

static bool add(void *state, const cm_measures *measures, cm_error *err)
{
    tally *t = state;
    const cm_block *block = measures->block;
    if (!block->closes)
        hold_events(t, block, 0, err);
    for (size_t c = 0; c < cm_block_closed(block) && cm_ok(err); c++) {
        /* One as long as the bar may still win by its id. */
        const uint64_t weight = (uint64_t)measures->spans[c].duration + 1;
        if (CM_LIKELY(weight < t->longest.bar))
            continue;
        if (t->longest.items)
            cm_strongest_offer(&t->longest, weight, measures->first_number + c);
        hold_events(t, block, c, err);
        pass_on(t, &measures->spans[c], cm_block_id(block, c), err);
        cm_spool_clear(&t->events);
    }
    if (block->closes)
        cm_spool_clear(&t->events);
    return cm_ok(err);
}

/* Takes this rank's pieces up to those of its `wanted`th case. Returns how many cases they open. */
static uint64_t take_first(cm_sort *sorted, uint64_t wanted, cm_spool *pieces, cm_error *err)
{
    uint64_t cases = 0;
    for (cm_pair piece;
         cm_ok(err) && cm_sort_next(sorted, &piece, err) && (cases += opens_case(piece.key)) <= wanted;)
        cm_pair_spool(pieces, piece, err);
    return cases;
}

static void add_piece(cm_table *table, uint64_t rank, cm_text id, cm_pair piece, const cm_answer *answer,
                      cm_error *err)
{
    for (size_t at = 0; at < piece.value.length && cm_ok(err); at += sizeof(cm_event)) {
        cm_event event;
        memcpy(&event, piece.value.bytes + at, sizeof event);
        const cm_value row[] = {CM_VALUE(count, rank),
                                CM_VALUE(text, id),
                                CM_SECONDS(~cm_load_key64(piece.key.bytes)),
                                CM_VALUE(id, answer->activity_ids[event.activity]),
                                CM_VALUE(time, event.start),
                                CM_VALUE(time, event.end),
                                event.resource == CM_NO_RESOURCE
                                    ? CM_NO_VALUE
                                    : CM_VALUE(id, answer->resource_ids[event.resource])};
        cm_table_append(table, row, err);
    }
}

static void add_rows(cm_table *table, const cm_spool *pieces, uint64_t rank, uint64_t wanted,
                     const cm_answer *answer, cm_error *err)
{
    cm_buffer id = {0};
    cm_spool_reader reader = {.spool = pieces};
    for (cm_pair piece;
         cm_ok(err) && cm_pair_next(&reader, &piece, err) && (rank += opens_case(piece.key)) <= wanted;)
        if (id_of_key(piece.key, &id, err))
            add_piece(table, rank, cm_buffer_text(&id), piece, answer, err);
    cm_spool_reader_free(&reader);
    cm_buffer_free(&id);
}

/* What the view shows of the case whose rows are being read. */
typedef struct {
    json_t *id, *events;
    uint64_t rank, event_count;
    cm_time last_end;
    cm_sum duration;
} listing;

static json_t *event_json(const cm_value *row, const listing *own, const cm_totals *totals,
                          const cm_calendar *calendar)
{
    const cm_text resource =
        row[RESOURCE].is_empty ? cm_text_of("") : totals->resources.names[row[RESOURCE].id];
    const int64_t wait = own->event_count > 1 ? cm_duration(calendar, own->last_end, row[START].time) : 0;
    return json_pack("[ooIIo]", cm_page_name_value(totals->activities.names[row[ACTIVITY].id]),
                     cm_page_name_value(resource), (json_int_t)(row[START].time / 1000),
                     (json_int_t)(row[END].time / 1000), cm_json_seconds((cm_sum)wait));
}

static void end_listing(listing *own, json_t **cases)
{
    if (own->rank)
        cm_json_append(cases,
                       json_pack("{so so so so}", "id", own->id, "duration", cm_json_seconds(own->duration),
                                 "eventCount", cm_json_count(own->event_count), "events", own->events));
}

static json_t *section_of(const cm_table *table, const cm_analysis_plan *plan, cm_answer *answer,
                          cm_error *err)
{
    cm_headline headline = {answer, "Slowest case:", .err = err};
    json_t *cases = json_array();
    listing own = {0};
    cm_table_cursor cursor = cm_table_cursor_new(table, err);
    for (const cm_value *row = cursor.row; cm_table_next(&cursor, err) && row[RANK].count <= SHOWN_CASES;) {
        if (row[RANK].count != own.rank) {
            end_listing(&own, &cases);
            own = (listing){cm_page_name_value(row[CASE].text), json_array(), row[RANK].count,
                            .duration = (cm_sum)row[DURATION].microseconds};
        }
        if (cursor.index == 1)
            cm_say(&headline, "%s took longest: %s, where the median case takes %s.",
                   cm_show(row[CASE].text).text, cm_show_span(plan->options, own.duration).text,
                   cm_show_span(plan->options, (cm_sum)answer->totals.case_duration.median).text);
        if (++own.event_count <= SHOWN_EVENTS)
            cm_json_append(&own.events, event_json(row, &own, &answer->totals, plan->calendar));
        own.last_end = row[END].time;
    }
    end_listing(&own, &cases);
    cm_table_cursor_free(&cursor);
    const cm_json_member members[] = {
        {"says", headline.sentences},
        {"cases", cases},
        {"count", cm_json_count(CM_MIN(plan->options->slowest, answer->totals.cases))}};
    return cm_json_object(members, CM_COUNT_OF(members));
}

static bool finish(void *state, const cm_analysis_plan *plan, cm_answer *answer, cm_error *err)
{
    tally *t = state;
    const cm_team *team = plan->space.team;
    const uint64_t wanted = plan->options->slowest;
    cm_spool pieces = cm_spool_new(plan->space.scratch, answer->space.memory / 8);
    cm_sort_finish(&t->pieces, err);
    const uint64_t before = cm_team_sum_before(team, take_first(&t->pieces, wanted, &pieces, err));
    cm_sort_free(&t->pieces);
    cm_table *table = cm_answer_add_table(answer, &form, err);
    add_rows(table, &pieces, before, wanted, answer, err);
    cm_spool_free(&pieces);
    if (cm_table_collect(table, team, err) && team->rank == 0 && table->all_rows)
        cm_answer_add_section(answer, "slowest", section_of(table, plan, answer, err), err);
    return cm_team_agree(team, err);
}

const cm_analysis cm_analysis_slowest = {
    .tables = {"slowest"},
    .needs = {&cm_analysis_activities, &cm_analysis_resources, &cm_analysis_times},
    .is_asked = is_asked,
    .parts = CM_HAS_IDS,
    .measures = CM_MEASURE_SPANS,
    .reserve = cm_reserve_all,
    .size = sizeof(tally),
    .open = open_tally,
    .add = add,
    .finish = finish,
    .close = close_tally,
};
