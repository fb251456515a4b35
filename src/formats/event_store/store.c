#include "formats/event_store/store.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "log/exported.h"
#include "log/record.h"
#include "time/calendar.h"

#define MOST_EVENTS (UINT64_C(1) << 38)

static bool read_attributes(cm_event_store *store, cm_error *err)
{
    const cm_array_file *file = &store->file;
    int64_t version;
    if (!cm_array_file_attribute(file, CM_STORE_MARK, &version))
        return cm_fail(
            err,
            "%s is an HDF5 file, but no event store of casemill, or a damaged one; casemill convert makes "
            "one from a CSV or XES file",
            file->path);
    if (version > CM_STORE_VERSION)
        return cm_fail(err,
                       "%s is an event store of format %" PRId64
                       ", which is newer than the %d that this casemill "
                       "reads; update casemill, or convert the log again",
                       file->path, version, CM_STORE_VERSION);
    return (version > 0 && cm_array_file_attribute(file, "ties_reordered", &store->ties_reordered) &&
            cm_array_file_attribute(file, "time_unit_us", &store->time_unit) && store->time_unit >= 0 &&
            store->time_unit <= CM_DAY) ||
           cm_array_file_damaged(file, "an attribute", "is missing or out of range", err);
}

static bool check_length(const cm_array *array, uint64_t least, uint64_t most, cm_error *err)
{
    return (array->count >= least && array->count <= most) ||
           cm_array_file_damaged(array->file, array->name, "has the wrong length", err);
}

static bool open_numbers(cm_event_store *store, cm_array *array, const char *name, cm_error *err)
{
    return cm_array_open(array, &store->file, "events", name, err) &&
           check_length(array, store->events, store->events, err);
}

static bool open_texts(cm_event_store *store, cm_texts *texts, const char *group, uint64_t least,
                       uint64_t most, cm_error *err)
{
    return cm_texts_open(texts, &store->file, group, err) && check_length(&texts->lengths, least, most, err);
}

static bool open_arrays(cm_event_store *store, cm_error *err)
{
    if (!open_texts(store, &store->ids, "events/case", 1, MOST_EVENTS, err))
        return false;
    store->events = store->ids.lengths.count;
    return open_texts(store, &store->activities, "activities", 1, CM_MOST_ACTIVITIES, err) &&
           open_texts(store, &store->resources, "resources", 1, CM_MOST_RESOURCES + 1, err) &&
           open_texts(store, &store->columns, "columns", 0, CM_MAX_COLUMNS, err) &&
           open_numbers(store, &store->activity, "activity", err) &&
           open_numbers(store, &store->resource, "resource", err) &&
           (!store->time_unit || (open_numbers(store, &store->start, "start", err) &&
                                  open_numbers(store, &store->duration, "duration", err)));
}

cm_event_store *cm_event_store_open(const char *path, const cm_options *options, cm_error *err)
{
    cm_event_store *store = cm_allocate(1, sizeof *store, err);
    if (!store)
        return NULL;
    store->file = (cm_array_file){.path = path, .library_only = options->parser == CM_PARSER_LIBCSV};
    if (cm_array_file_open(&store->file, err) && read_attributes(store, err) && open_arrays(store, err))
        return store;
    cm_event_store_close(store);
    return NULL;
}

void cm_event_store_close(cm_event_store *store)
{
    if (!store)
        return;
    cm_texts_close(&store->activities);
    cm_texts_close(&store->resources);
    cm_texts_close(&store->columns);
    cm_texts_close(&store->ids);
    cm_array_close(&store->activity);
    cm_array_close(&store->resource);
    cm_array_close(&store->start);
    cm_array_close(&store->duration);
    cm_array_file_close(&store->file);
    free(store);
}

uint64_t cm_event_store_events(const cm_event_store *store)
{
    return store->events;
}

bool cm_event_store_column(cm_event_store *store, size_t column, cm_texts *texts, cm_error *err)
{
    char group[40];
    snprintf(group, sizeof group, "events/column_%zu", column);
    return open_texts(store, texts, group, store->events, store->events, err);
}

bool cm_event_store_list(cm_texts *texts, cm_dictionary *names, cm_error *err)
{
    for (uint64_t id = 0; id < texts->lengths.count; id++) {
        cm_text name;
        if (!cm_texts_read(texts, id, 1, &name, err))
            return false;
        if (!cm_text_is_utf8(name) || cm_dictionary_add(names, name, err) != id)
            return cm_array_file_damaged(texts->bytes.file, texts->bytes.name,
                                         "has a name twice, or one that is not UTF-8", err);
    }
    return true;
}

bool cm_event_store_names(cm_event_store *store, cm_dictionary *activities, cm_dictionary *resources,
                          cm_error *err)
{
    return cm_event_store_list(&store->activities, activities, err) &&
           cm_event_store_list(&store->resources, resources, err) &&
           ((cm_dictionary_find(activities, cm_empty_cell()) == CM_NO_ID &&
             cm_dictionary_find(resources, cm_empty_cell()) == CM_NO_RESOURCE) ||
            cm_array_file_damaged(&store->file, "an empty name", "is out of place", err));
}

static bool read_times(cm_event_store *store, uint64_t first, size_t count, int64_t *starts,
                       int64_t *durations, cm_error *err)
{
    if (store->time_unit)
        return cm_array_numbers(&store->start, first, count, starts, err) &&
               cm_array_numbers(&store->duration, first, count, durations, err);
    memset(starts, 0, count * sizeof *starts);
    memset(durations, 0, count * sizeof *durations);
    return true;
}

bool cm_event_store_read(cm_event_store *store, uint64_t first, size_t count, cm_event *events, cm_error *err)
{
    int64_t activities[CM_TEXTS_AT_ONCE], resources[CM_TEXTS_AT_ONCE], starts[CM_TEXTS_AT_ONCE],
        durations[CM_TEXTS_AT_ONCE];
    if (!cm_array_numbers(&store->activity, first, count, activities, err) ||
        !cm_array_numbers(&store->resource, first, count, resources, err) ||
        !read_times(store, first, count, starts, durations, err))
        return false;
    const int64_t unit = CM_MAX(store->time_unit, 1);
    const uint64_t earliest = (uint64_t)(CM_FIRST_TIME / unit),
                   span = (uint64_t)(CM_LAST_TIME / unit) - earliest;
    const uint64_t activity_count = store->activities.lengths.count,
                   resource_count = store->resources.lengths.count;
    for (size_t i = 0; i < count; i++) {
        uint64_t start = (uint64_t)starts[i], end = start + (uint64_t)durations[i];
        if (CM_UNLIKELY((uint64_t)activities[i] >= activity_count ||
                        (uint64_t)resources[i] >= resource_count))
            return cm_array_file_damaged(&store->file, "the code of an activity or a resource",
                                         "is out of range", err);
        if (CM_UNLIKELY(start - earliest > span || end - earliest > span))
            return cm_array_file_damaged(&store->file, "a time", "is out of range", err);
        events[i] = (cm_event){(cm_time)start * unit, (cm_time)end * unit, (uint32_t)activities[i],
                               (uint32_t)resources[i]};
    }
    return true;
}
