/* The event store: each rank turns its rows into columns, and then all write one array after the other. */
#include <stdio.h>

#include "convert/export.h"
#include "exchange/blocks.h"
#include "formats/event_store/shared_arrays.h"
#include "log/exported.h"

/* Each array waits in a bucket. A list of texts takes three. */
enum { LENGTHS, BYTES, BLOCK_BYTES, TEXTS };
enum {
    ACTIVITY,
    RESOURCE,
    START,
    DURATION,
    CASE,
    ACTIVITY_NAMES = CASE + TEXTS,
    RESOURCE_NAMES = ACTIVITY_NAMES + TEXTS,
    COLUMN_NAMES = RESOURCE_NAMES + TEXTS,
    FURTHER = COLUMN_NAMES + TEXTS
};

typedef struct {
    cm_export *export;
    cm_buckets *buckets;
    cm_shared_arrays arrays;
    cm_error *err;
} store;

static void add(store *s, uint32_t bucket, const void *bytes, size_t size)
{
    if (cm_ok(s->err))
        cm_buckets_append(s->buckets, bucket, (cm_text){bytes, size}, s->err);
}

static void add_text(store *s, uint32_t list, cm_text text)
{
    add(s, list + LENGTHS, &(uint32_t){(uint32_t)text.length}, sizeof(uint32_t));
    add(s, list + BYTES, text.bytes, text.length);
}

/* Leaves out the names that only filtered events had, and turns each mark of use into the name's code. */
static void add_names(store *s, uint32_t list, const cm_numbering *numbering, int64_t *codes)
{
    int64_t count = 0;
    for (size_t id = 0; id < numbering->count; id++) {
        if (!codes[id])
            continue;
        codes[id] = count++;
        if (s->export->plan.space.team->rank == 0)
            add_text(s, list, numbering->names[id]);
    }
}

static void add_row(store *s, const cm_export_row *row)
{
    const cm_traits *traits = &s->export->traits;
    const int64_t unit = cm_traits_time_unit(traits);
    add(s, ACTIVITY, &(uint32_t){(uint32_t)traits->activities[row->event.activity]}, sizeof(uint32_t));
    add(s, RESOURCE, &(uint32_t){(uint32_t)traits->resources[row->event.resource]}, sizeof(uint32_t));
    add(s, START, &(int64_t){row->event.start / unit}, sizeof(int64_t));
    add(s, DURATION, &(int64_t){(row->event.end - row->event.start) / unit}, sizeof(int64_t));
    add_text(s, CASE, row->place == 1 ? row->id : (cm_text){0});
    for (uint32_t column = 0; column < s->export->columns.count; column++)
        add_text(s, FURTHER + column * TEXTS, row->cells[column]);
}

static void fill_buckets(store *s)
{
    cm_export *export = s->export;
    export->traits.resources[CM_NO_RESOURCE] = true;
    add_names(s, ACTIVITY_NAMES, &export->plan.schema->activities, export->traits.activities);
    add_names(s, RESOURCE_NAMES, &export->plan.schema->resources, export->traits.resources);
    for (size_t column = 0; export->plan.space.team->rank == 0 && column < export->columns.count; column++)
        add_text(s, COLUMN_NAMES, cm_dictionary_text(&export->columns, column));
    for (cm_export_row row; cm_export_next(export, &row, s->err);)
        add_row(s, &row);
}

static void sum_blocks(store *s, uint32_t list)
{
    const size_t size = CM_STORE_TEXT_BLOCK * sizeof(uint32_t);
    cm_blocks blocks;
    cm_blocks_open(&blocks, s->export->plan.space.team, s->buckets, list + LENGTHS, size, s->err);
    for (cm_text lengths; cm_ok(s->err) && (lengths = cm_blocks_next(&blocks, size, s->err)).length;) {
        int64_t sum = 0;
        for (size_t at = 0; at < lengths.length; at += sizeof(uint32_t))
            sum += cm_load32(lengths.bytes + at);
        add(s, list + BLOCK_BYTES, &sum, sizeof sum);
    }
    cm_blocks_free(&blocks);
}

static bool write_array(store *s, const char *group, const char *name, cm_array_kind kind, uint32_t bucket)
{
    char path[64];
    snprintf(path, sizeof path, "%s/%s", group, name);
    return cm_shared_arrays_add(&s->arrays, path, kind, s->buckets, bucket, s->err);
}

static bool write_texts(store *s, const char *group, uint32_t list)
{
    sum_blocks(s, list);
    return write_array(s, group, "lengths", CM_ARRAY_CODES, list + LENGTHS) &&
           write_array(s, group, "bytes", CM_ARRAY_TEXT, list + BYTES) &&
           write_array(s, group, "block_bytes", CM_ARRAY_NUMBERS, list + BLOCK_BYTES);
}

static bool write_further(store *s)
{
    bool written = write_texts(s, "columns", COLUMN_NAMES);
    for (uint32_t column = 0; written && column < s->export->columns.count; column++) {
        char group[32];
        snprintf(group, sizeof group, "events/column_%u", column);
        written = write_texts(s, group, FURTHER + column * TEXTS);
    }
    return written;
}

static bool write_all(store *s)
{
    const cm_traits *traits = &s->export->traits;
    bool timed = s->export->plan.timed;
    return cm_shared_arrays_set(&s->arrays, CM_STORE_MARK, CM_STORE_VERSION, s->err) &&
           cm_shared_arrays_set(&s->arrays, "time_unit_us", timed ? cm_traits_time_unit(traits) : 0,
                                s->err) &&
           cm_shared_arrays_set(&s->arrays, "ties_reordered", traits->log.ordered, s->err) &&
           write_texts(s, "activities", ACTIVITY_NAMES) && write_texts(s, "resources", RESOURCE_NAMES) &&
           write_texts(s, "events/case", CASE) &&
           write_array(s, "events", "activity", CM_ARRAY_CODES, ACTIVITY) &&
           write_array(s, "events", "resource", CM_ARRAY_CODES, RESOURCE) &&
           (!timed || (write_array(s, "events", "start", CM_ARRAY_NUMBERS, START) &&
                       write_array(s, "events", "duration", CM_ARRAY_NUMBERS, DURATION))) &&
           write_further(s);
}

bool cm_export_store(cm_export *export, cm_error *err)
{
    cm_workspace space = cm_export_space(export);
    uint32_t count = FURTHER + (uint32_t) export->columns.count * TEXTS;
    store s = {.export = export,
               .buckets = cm_buckets_new(count, count, space.scratch, 2 * space.memory, err),
               .err = err};
    if (cm_shared_arrays_open(&s.arrays, space, export->plan.options, export->columns.count, err)) {
        fill_buckets(&s);
        write_all(&s);
    }
    cm_buckets_free(s.buckets);
    bool written = cm_shared_arrays_close(&s.arrays, export->plan.observer, err);
    export->size = s.arrays.file.size;
    return written;
}
