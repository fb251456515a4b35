#include "load/cases/large_case.h"

#include "load/cases/order.h"
#include "load/cases/record_reader.h"
#include "spill/sort_key.h"
#include "spill/sorter.h"

/* Rows go through the sorts in this order. Each pair's value is a record; that of an event may be followed by
 * the record of its end. Its key ends with an order key, and in the two middle sorts starts with its
 * instance. */
enum { ROWS, STARTS, OTHERS, EVENTS, SORTS };
#define ORDER_KEY_SIZE sizeof(cm_order_key)

typedef struct {
    cm_large_case_plan plan;
    const cm_case_rules *rules;
    cm_sorter *sorts[SORTS];
    cm_buffer id, key, event;
    cm_rests rests;
    cm_dictionary traces;
    uint64_t delivered; /* traces */
} large_case;

static bool add(large_case *c, size_t sort, cm_text value, uint64_t arrival, cm_error *err)
{
    const bool by_instance = sort == STARTS || sort == OTHERS;
    const cm_text instance = by_instance ? cm_row_instance(c->rules, value.bytes) : (cm_text){0};
    if (!cm_buffer_reserve(&c->key, 2 * ORDER_KEY_SIZE + instance.length, err))
        return false;
    char *at = c->key.bytes;
    if (by_instance) {
        at = cm_key_put_number(at, cm_record_field(value.bytes, c->rules->layout.trace));
        at =
            cm_key_put_number(cm_key_put_number(at, cm_row_activity(c->rules, value.bytes)), instance.length);
        at = mempcpy(at, instance.bytes, instance.length);
    }
    const cm_order_key order = (sort == ROWS ? cm_by_content : cm_by_time)(c->rules, value.bytes, arrival);
    for (size_t i = 0; i < CM_ORDER_WORDS; i++)
        at = cm_key_put_number(at, order.words[i]);
    return cm_sorter_add(c->sorts[sort], (cm_pair){{c->key.bytes, (size_t)(at - c->key.bytes)}, value}, err);
}

static uint64_t arrival_of(cm_pair row)
{
    return cm_load_key64(row.key.bytes + row.key.length - sizeof(uint64_t));
}

static bool add_by_transition(large_case *c, cm_text record, uint64_t arrival, cm_error *err)
{
    const cm_transition_kind kind = cm_row_kind(c->rules, record.bytes);
    if (c->rules->lifecycle == CM_LIFECYCLE_PAIR && kind != CM_KIND_OTHER)
        return add(c, kind == CM_KIND_START ? STARTS : OTHERS, record, arrival, err);
    return (c->rules->lifecycle != CM_LIFECYCLE_ALL && !cm_keep_alone(c->plan.ledger, record.bytes)) ||
           add(c, EVENTS, record, arrival, err);
}

static void read_rows(large_case *c, cm_record_reader *reader, cm_error *err)
{
    cm_text record;
    for (uint64_t arrival = 0; cm_ok(err) && (record = cm_record_reader_next(reader, err)).length;
         arrival++) {
        const cm_text id = cm_record_id(reader->layout, record.bytes);
        const cm_position trace = cm_record_field(record.bytes, reader->layout->trace);
        if (arrival == 0)
            cm_buffer_append(&c->id, id.bytes, id.length, err);
        if (c->rules->lifecycle != CM_LIFECYCLE_ALL)
            cm_dictionary_add(&c->traces, (cm_text){(const char *)&trace, sizeof trace}, err);
        if (c->rules->dedupe)
            add(c, ROWS, record, arrival, err);
        else
            add_by_transition(c, record, arrival, err);
    }
}

static void drop_duplicates(large_case *c, cm_error *err)
{
    cm_order_key kept = {0};
    for (cm_pair row; cm_ok(err) && cm_sorter_next(c->sorts[ROWS], &row, err);) {
        const cm_order_key next = cm_by_content(c->rules, row.value.bytes, 0);
        if (cm_are_duplicates(&kept, &next))
            c->plan.ledger->counts.duplicates++;
        else
            add_by_transition(c, row.value, arrival_of(row), err);
        kept = next;
    }
}

static cm_text instance_of(cm_pair row)
{
    return (cm_text){row.key.bytes, row.key.length - ORDER_KEY_SIZE};
}

/* `end` is NULL if the start finds none. */
static void add_work(large_case *c, cm_pair start, const char *end, cm_error *err)
{
    c->event.length = 0;
    cm_keep_start(c->plan.ledger, start.value.bytes);
    if (!cm_buffer_append(&c->event, start.value.bytes, start.value.length, err) ||
        (end && !cm_rests_close(&c->rests, c->rules, end, &c->event, err)))
        return;
    if (end)
        cm_pair_up(c->plan.ledger, c->event.bytes, c->event.bytes + start.value.length);
    cm_rests_clear(&c->rests);
    add(c, EVENTS, cm_buffer_text(&c->event), arrival_of(start), err);
}

/* Returns whether the row ends the work of `start`, which is NULL if none is open. */
static bool take_other(large_case *c, const cm_pair *start, cm_pair row, cm_error *err)
{
    const char *record = row.value.bytes;
    if (start && cm_kind_ends_work(cm_row_kind(c->rules, record))) {
        add_work(c, *start, record, err);
        return true;
    }
    if (start)
        cm_rests_add(&c->rests, c->rules, record, err);
    if (cm_keep_alone(c->plan.ledger, record))
        add(c, EVENTS, row.value, arrival_of(row), err);
    return false;
}

/* The sort of starts is the queue: its next is the earliest that is left. */
static void pair_rows(large_case *c, cm_error *err)
{
    cm_pair start, other;
    bool has_start = cm_sorter_next(c->sorts[STARTS], &start, err),
         has_other = cm_sorter_next(c->sorts[OTHERS], &other, err);
    while ((has_start || has_other) && cm_ok(err)) {
        bool is_done =
            has_start && (!has_other || cm_text_compare(instance_of(start), instance_of(other)) < 0);
        if (is_done) {
            add_work(c, start, NULL, err);
        } else {
            is_done = take_other(c, has_start && cm_text_compare(start.key, other.key) < 0 ? &start : NULL,
                                 other, err);
            has_other = cm_sorter_next(c->sorts[OTHERS], &other, err);
        }
        if (is_done)
            has_start = cm_sorter_next(c->sorts[STARTS], &start, err);
    }
}

static bool begin_stretch(large_case *c, cm_position trace, cm_error *err)
{
    cm_grouping *stretch = c->plan.grouping;
    stretch->records.length = stretch->count = 0;
    stretch->case_count = 1;
    stretch->ids[0] = (cm_span){0, (uint32_t)c->id.length};
    return cm_buffer_append(&stretch->records, c->id.bytes, c->id.length, err) &&
           (!c->delivered || cm_grouping_label(stretch, stretch->ids, trace, err));
}

static void deliver_events(large_case *c, cm_error *err)
{
    cm_grouping *stretch = c->plan.grouping;
    const uint32_t trace_field = c->rules->layout.trace;
    const size_t most = c->plan.stretch_bytes / c->rules->layout.fixed + 1;
    cm_pair event;
    bool more = cm_grouping_reserve(stretch, most, err) && cm_sorter_next(c->sorts[EVENTS], &event, err);
    for (bool opens = true; more && cm_ok(err);) {
        const cm_position trace = cm_record_field(event.value.bytes, trace_field);
        bool closes = !begin_stretch(c, trace, err);
        while (!closes && (stretch->count == 0 || stretch->records.length < c->plan.stretch_bytes)) {
            stretch->cases[stretch->count] = 0;
            stretch->offsets[stretch->count++] = (uint32_t)stretch->records.length;
            more = cm_buffer_append(&stretch->records, event.value.bytes, event.value.length, err) &&
                   cm_sorter_next(c->sorts[EVENTS], &event, err);
            closes = !more || cm_record_field(event.value.bytes, trace_field) != trace;
        }
        stretch->firsts[0] = 0;
        stretch->firsts[1] = (uint32_t)stretch->count;
        if (cm_ok(err))
            cm_build_block(c->plan.builder, stretch, opens, closes, err);
        c->delivered += closes;
        opens = closes;
    }
}

bool cm_assemble_large_case(cm_large_case_plan plan, const cm_buckets *buckets, uint32_t bucket,
                            cm_error *err)
{
    large_case c = {.plan = plan, .rules = plan.ledger->rules};
    const size_t in_use = 1 + (size_t)c.rules->dedupe + (c.rules->lifecycle == CM_LIFECYCLE_PAIR ? 2 : 0);
    for (size_t sort = 0; sort < SORTS; sort++)
        c.sorts[sort] = cm_sorter_new(plan.scratch, plan.memory / in_use, err);
    cm_record_reader reader = {.buckets = buckets, .bucket = bucket, .layout = &c.rules->layout};
    read_rows(&c, &reader, err);
    cm_record_reader_free(&reader);
    drop_duplicates(&c, err);
    if (cm_ok(err))
        pair_rows(&c, err);
    if (cm_ok(err))
        deliver_events(&c, err);
    if (c.traces.count)
        plan.ledger->counts.left_out_cases += c.traces.count - c.delivered;
    for (size_t sort = 0; sort < SORTS; sort++)
        cm_sorter_free(c.sorts[sort]);
    cm_buffer_free(&c.id);
    cm_buffer_free(&c.key);
    cm_buffer_free(&c.event);
    cm_buffer_free(&c.rests.text);
    cm_dictionary_free(&c.traces);
    return cm_ok(err);
}
