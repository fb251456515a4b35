/* The event store: each rank turns its runs into arrays, and then all write one array after the other. */
#include <stdio.h>
#include <stdlib.h>

#include "convert/export.h"
#include "exchange/blocks.h"
#include "formats/event_store/shared_arrays.h"
#include "log/exported.h"

/* Each array waits in a bucket. A list of texts takes three, and a column one more. */
enum { LENGTHS, BLOCK_SUMS, BYTES, TEXTS, CODES = TEXTS, COLUMN };
enum {
    ACTIVITY,
    RESOURCE,
    START,
    DURATION,
    FORMS,
    CASE_SIZES,
    CASE_IDS = CASE_SIZES + BYTES,
    ACTIVITY_NAMES = CASE_IDS + TEXTS,
    RESOURCE_NAMES = ACTIVITY_NAMES + TEXTS,
    COLUMN_NAMES = RESOURCE_NAMES + TEXTS,
    FURTHER = COLUMN_NAMES + TEXTS
};

typedef struct {
    const cm_values *values; /* NULL unless it is coded */
    bool per_case;
    cm_cell cell; /* of the current event */
} column;

typedef struct {
    cm_export *export;
    column *columns;
    uint32_t *by_level; /* the numbers of the columns: first those that are not per case */
    size_t per_event_count;
    cm_buckets *buckets;
    cm_bucket_tail *tails;
    cm_shared_arrays arrays;
    cm_error *err;
} store;

static void add_slowly(const store *s, uint32_t bucket, cm_text bytes)
{
    if (cm_ok(s->err))
        cm_buckets_append(s->buckets, bucket, bytes, s->err);
}

CM_INLINE void add(const store *s, uint32_t bucket, const void *bytes, size_t size)
{
    cm_bucket_tail *tail = &s->tails[bucket];
    if (CM_LIKELY(size < (size_t)(tail->end - tail->at)))
        tail->at = mempcpy(tail->at, bytes, size);
    else
        add_slowly(s, bucket, (cm_text){bytes, size});
}

CM_INLINE void add_code(const store *s, uint32_t bucket, uint64_t code)
{
    add(s, bucket, &(uint32_t){(uint32_t)code}, sizeof(uint32_t));
}

CM_INLINE void add_number(const store *s, uint32_t bucket, int64_t number)
{
    add(s, bucket, &number, sizeof number);
}

static void add_text(const store *s, uint32_t list, cm_text text)
{
    add_code(s, list + LENGTHS, text.length);
    add(s, list + BYTES, text.bytes, text.length);
}

static bool leads(const store *s)
{
    return s->export->plan.space.team->rank == 0;
}

/* Leaves out the names that only filtered events had, and turns each mark of use into the name's code. */
static void add_names(const store *s, uint32_t list, const cm_numbering *numbering, int64_t *codes)
{
    int64_t count = 0;
    for (size_t id = 0; id < numbering->count; id++) {
        if (!codes[id])
            continue;
        codes[id] = count++;
        if (leads(s))
            add_text(s, list, numbering->names[id]);
    }
}

static void describe_column(const store *s, uint32_t number)
{
    const column *c = &s->columns[number];
    add_text(s, COLUMN_NAMES, cm_dictionary_text(&s->export->columns, number));
    add_code(s, FORMS, (c->per_case ? CM_STORE_PER_CASE : 0) | (c->values ? CM_STORE_CODED : 0));
    for (size_t code = 0; c->values && code < c->values->sorted.count; code++)
        add_text(s, FURTHER + number * COLUMN, c->values->sorted.names[code]);
}

static void settle_columns(store *s)
{
    const cm_export *export = s->export;
    for (uint32_t number = 0, last = (uint32_t) export->columns.count; number < export->columns.count;
         number++) {
        const cm_values *values = &export->traits.values[export->carried[number]];
        column *c = &s->columns[number];
        *c = (column){.values = values->are_many ? NULL : values,
                      .per_case = !export->traits.columns[export->carried[number]].varies};
        s->by_level[c->per_case ? --last : s->per_event_count++] = number;
        if (leads(s))
            describe_column(s, number);
    }
}

CM_INLINE void add_cells(const store *s, size_t begin, size_t end)
{
    for (const uint32_t *number = s->by_level + begin; number < s->by_level + end; number++) {
        const column *c = &s->columns[*number];
        if (c->values)
            add_code(s, FURTHER + *number * COLUMN + CODES, c->cell.code);
        else
            add_text(s, FURTHER + *number * COLUMN, c->cell.text);
    }
}

/* Leaves each cell with the store's code, or with its text. */
CM_INLINE void change_cells(const store *s, cm_text changes)
{
    for (const char *at = changes.bytes; at < changes.bytes + changes.length;) {
        const cm_cell cell = cm_cell_take(&at);
        const uint32_t number = s->export->places[cell.column];
        column *c = number == CM_NO_ID ? NULL : &s->columns[number];
        if (c && c->values)
            c->cell.code = cm_values_code(c->values, cell);
        else if (c)
            c->cell.text = cm_schema_cell(s->export->plan.schema, cell);
    }
}

/* Dividing by a constant is some times quicker. */
CM_INLINE int64_t in_units(cm_time time, int64_t unit)
{
    return unit == 1000 ? time / 1000 : unit == CM_SECOND ? time / CM_SECOND : time;
}

CM_INLINE void add_event(const store *s, cm_event event)
{
    const cm_traits *traits = &s->export->traits;
    const int64_t unit = cm_traits_time_unit(traits);
    add_code(s, ACTIVITY, (uint64_t)traits->activities[event.activity]);
    add_code(s, RESOURCE, (uint64_t)traits->resources[event.resource]);
    add_number(s, START, in_units(event.start, unit));
    if (traits->log.takes_time)
        add_number(s, DURATION, in_units(event.end - event.start, unit));
}

/* The runs of a long case may be on several ranks. Its first gives its cells, and its last its size. */
static void add_run(const store *s, cm_event_run run)
{
    const size_t column_count = s->export->columns.count;
    for (size_t number = 0; number < column_count; number++)
        s->columns[number].cell = (cm_cell){.text = {"", 0}};
    for (bool opens = run.place == 1; cm_event_run_has_more(&run); opens = false) {
        cm_text changes;
        add_event(s, cm_event_run_take(&run, &changes));
        change_cells(s, changes);
        add_cells(s, 0, s->per_event_count);
        if (opens) {
            add_text(s, CASE_IDS, run.id);
            add_cells(s, s->per_event_count, column_count);
        }
    }
    if (cm_event_run_has_closed(&run))
        add_number(s, CASE_SIZES + LENGTHS, (int64_t)run.place - 1);
}

static void fill_buckets(store *s)
{
    cm_export *export = s->export;
    s->tails = cm_buckets_tails(s->buckets);
    export->traits.resources[CM_NO_RESOURCE] = true;
    add_names(s, ACTIVITY_NAMES, &export->plan.schema->activities, export->traits.activities);
    add_names(s, RESOURCE_NAMES, &export->plan.schema->resources, export->traits.resources);
    settle_columns(s);
    for (cm_event_run run; cm_export_next_run(export, &run, s->err);)
        add_run(s, run);
}

static void sum_blocks(const store *s, uint32_t list, cm_array_kind kind)
{
    const size_t item = cm_array_item_size(kind), size = CM_STORE_BLOCK * item;
    cm_blocks blocks;
    cm_blocks_open(&blocks, s->export->plan.space.team, s->buckets, list + LENGTHS, size, s->err);
    for (cm_text lengths; cm_ok(s->err) && (lengths = cm_blocks_next(&blocks, size, s->err)).length;) {
        uint64_t sum = 0;
        for (const char *at = lengths.bytes; at < lengths.bytes + lengths.length; at += item)
            sum += kind == CM_ARRAY_CODES ? cm_load32(at) : cm_load64(at);
        add_number(s, list + BLOCK_SUMS, (int64_t)sum);
    }
    cm_blocks_free(&blocks);
}

static bool write_array(store *s, const char *group, const char *name, cm_array_kind kind, uint32_t bucket)
{
    char path[64];
    snprintf(path, sizeof path, "%s/%s", group, name);
    const bool written = cm_shared_arrays_add(&s->arrays, path, kind, s->buckets, bucket, s->err);
    cm_buckets_empty(s->buckets, bucket);
    return written;
}

static bool write_texts(store *s, const char *group, uint32_t list)
{
    sum_blocks(s, list, CM_ARRAY_CODES);
    return write_array(s, group, "lengths", CM_ARRAY_CODES, list + LENGTHS) &&
           write_array(s, group, "bytes", CM_ARRAY_TEXT, list + BYTES) &&
           write_array(s, group, "block_bytes", CM_ARRAY_NUMBERS, list + BLOCK_SUMS);
}

static bool write_cases(store *s)
{
    sum_blocks(s, CASE_SIZES, CM_ARRAY_NUMBERS);
    return write_array(s, "cases", "events", CM_ARRAY_NUMBERS, CASE_SIZES + LENGTHS) &&
           write_array(s, "cases", "block_events", CM_ARRAY_NUMBERS, CASE_SIZES + BLOCK_SUMS) &&
           write_texts(s, "cases/id", CASE_IDS);
}

static bool write_events(store *s)
{
    return (!s->export->plan.timed || write_array(s, "events", "start", CM_ARRAY_NUMBERS, START)) &&
           (!s->export->traits.log.takes_time ||
            write_array(s, "events", "duration", CM_ARRAY_NUMBERS, DURATION)) &&
           write_array(s, "events", "activity", CM_ARRAY_CODES, ACTIVITY) &&
           write_array(s, "events", "resource", CM_ARRAY_CODES, RESOURCE);
}

static bool write_further(store *s)
{
    bool written =
        write_texts(s, "columns", COLUMN_NAMES) && write_array(s, "columns", "forms", CM_ARRAY_CODES, FORMS);
    for (uint32_t number = 0; written && number < s->export->columns.count; number++) {
        const column *c = &s->columns[number];
        const uint32_t list = FURTHER + number * COLUMN;
        char group[32];
        snprintf(group, sizeof group, "%s/column_%u", c->per_case ? "cases" : "events", number);
        written = write_texts(s, group, list) &&
                  (!c->values || write_array(s, group, "codes", CM_ARRAY_CODES, list + CODES));
    }
    return written;
}

static bool write_attributes(store *s)
{
    const cm_traits *traits = &s->export->traits;
    return cm_shared_arrays_set(&s->arrays, CM_STORE_MARK, CM_STORE_VERSION, s->err) &&
           cm_shared_arrays_set(&s->arrays, "time_unit_us",
                                s->export->plan.timed ? cm_traits_time_unit(traits) : 0, s->err) &&
           cm_shared_arrays_set(&s->arrays, "has_durations", traits->log.takes_time, s->err) &&
           cm_shared_arrays_set(&s->arrays, "ties_reordered", traits->log.ordered, s->err);
}

bool cm_export_store(cm_export *export, cm_error *err)
{
    const cm_workspace space = cm_export_space(export);
    const size_t columns = export->columns.count;
    const uint32_t count = FURTHER + (uint32_t)columns * COLUMN;
    store s = {.export = export,
               .columns = cm_allocate(columns, sizeof *s.columns, err),
               .by_level = cm_allocate(columns, sizeof *s.by_level, err),
               .buckets = cm_buckets_new(count, count, space.scratch, 2 * space.memory, err),
               .err = err};
    if (cm_shared_arrays_open(&s.arrays, space, export->plan.options, columns, err)) {
        fill_buckets(&s);
        if (write_attributes(&s) && write_events(&s) && write_cases(&s) && write_further(&s) &&
            write_texts(&s, "activities", ACTIVITY_NAMES))
            write_texts(&s, "resources", RESOURCE_NAMES);
    }
    cm_buckets_free(s.buckets);
    free(s.by_level);
    free(s.columns);
    bool written = cm_shared_arrays_close(&s.arrays, export->plan.observer, err);
    export->size = s.arrays.file.size;
    return written;
}
