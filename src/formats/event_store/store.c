#include "formats/event_store/store.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "log/exported.h"
#include "time/calendar.h"

#define MOST_EVENTS (UINT64_C(1) << 38)
#define USUAL_WINDOW (128 * CM_KIB) /* what an array takes with a whole chunk */

static bool read_attributes(cm_event_store *store, cm_error *err)
{
    const cm_array_file *file = &store->file;
    if (!cm_array_file_attribute(file, CM_STORE_MARK, &store->format))
        return cm_fail(
            err,
            "%s is an HDF5 file, but no event store of casemill, or a damaged one; casemill convert makes "
            "one from any log",
            file->path);
    if (store->format > CM_STORE_VERSION)
        return cm_fail(err,
                       "%s is an event store of format %" PRId64
                       ", which is newer than the %d that this casemill "
                       "reads; update casemill, or convert the log again",
                       file->path, store->format, CM_STORE_VERSION);
    store->has_durations = true;
    const bool sound =
        store->format > 0 && cm_array_file_attribute(file, "ties_reordered", &store->ties_reordered) &&
        cm_array_file_attribute(file, "time_unit_us", &store->time_unit) && store->time_unit >= 0 &&
        store->time_unit <= CM_DAY &&
        (store->format == 1 || cm_array_file_attribute(file, "has_durations", &store->has_durations));
    store->has_durations = store->has_durations && store->time_unit;
    return sound || cm_array_file_damaged(file, "an attribute", "is missing or out of range", err);
}

static bool open_numbers(cm_event_store *store, cm_array *array, const char *name, cm_error *err)
{
    return cm_array_open(array, &store->file, "events", name, err) &&
           cm_array_check_count(array, store->events, store->events, err);
}

static bool open_events(cm_event_store *store, cm_error *err)
{
    if (!cm_array_open(&store->activity, &store->file, "events", "activity", err))
        return false;
    store->events = store->activity.count;
    return cm_array_check_count(&store->activity, 1, MOST_EVENTS, err) &&
           open_numbers(store, &store->resource, "resource", err) &&
           (!store->time_unit || open_numbers(store, &store->start, "start", err)) &&
           (!store->has_durations || open_numbers(store, &store->duration, "duration", err));
}

static bool open_cases(cm_event_store *store, cm_error *err)
{
    if (store->format == 1)
        return cm_store_column_open(&store->ids, &store->file, "events/case", store->events, err);
    store->ids.per_case = true;
    const cm_array *sizes = &store->case_sizes.items;
    return cm_lengths_open(&store->case_sizes, &store->file, "cases", "events", "block_events", store->events,
                           err) &&
           cm_array_check_count(sizes, 1, store->events, err) &&
           cm_store_column_open(&store->ids, &store->file, "cases/id", sizes->count, err);
}

static bool open_names(cm_event_store *store, cm_texts *texts, const char *group, uint64_t least,
                       uint64_t most, cm_error *err)
{
    return cm_texts_open(texts, &store->file, group, err) &&
           cm_array_check_count(&texts->lengths.items, least, most, err);
}

static bool read_forms(cm_event_store *store, cm_error *err)
{
    cm_array forms;
    cm_array_open(&forms, &store->file, "columns", "forms", err);
    for (size_t column = 0; column < store->further_count && cm_ok(err); column++) {
        uint32_t form = 0;
        cm_array_codes(&forms, column, 1, CM_STORE_FORMS, &form, err);
        store->further[column].per_case = form & CM_STORE_PER_CASE;
        store->further[column].coded = form & CM_STORE_CODED;
    }
    cm_array_close(&forms);
    return cm_ok(err);
}

static bool open_lists(cm_event_store *store, cm_error *err)
{
    if (!open_names(store, &store->activities, "activities", 1, CM_MOST_ACTIVITIES, err) ||
        !open_names(store, &store->resources, "resources", 1, CM_MOST_RESOURCES + 1, err) ||
        !open_names(store, &store->column_names, "columns", 0, CM_MAX_COLUMNS, err) ||
        !(store->further = cm_allocate(cm_texts_count(&store->column_names), sizeof *store->further, err)))
        return false;
    store->further_count = cm_texts_count(&store->column_names);
    return store->format == 1 || read_forms(store, err);
}

cm_event_store *cm_event_store_open(const cm_input *input, const cm_options *options, cm_error *err)
{
    cm_event_store *store = cm_allocate(1, sizeof *store, err);
    if (!store)
        return NULL;
    store->options = options;
    store->file = (cm_array_file){.path = input->path, .library_only = options->parser == CM_PARSER_LIBCSV};
    if (cm_array_file_open(&store->file, cm_input_file(input), err) && read_attributes(store, err) &&
        open_events(store, err) && open_cases(store, err) && open_lists(store, err))
        return store;
    cm_event_store_close(store);
    return NULL;
}

void cm_event_store_close(cm_event_store *store)
{
    if (!store)
        return;
    for (size_t column = 0; column < store->further_count; column++)
        if (store->further[column].texts.bytes.file)
            cm_store_column_close(&store->further[column]);
    free(store->further);
    cm_store_column_close(&store->ids);
    cm_lengths_close(&store->case_sizes);
    cm_texts_close(&store->activities);
    cm_texts_close(&store->resources);
    cm_texts_close(&store->column_names);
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

bool cm_event_store_has_blocks(const cm_event_store *store)
{
    return store->format > 1;
}

bool cm_event_store_has_texts(const cm_event_store *store, size_t column)
{
    return column == CM_EXPORT_CASE ||
           (column >= CM_EXPORT_FURTHER && column - CM_EXPORT_FURTHER < store->further_count);
}

cm_store_column *cm_event_store_column(cm_event_store *store, size_t column, cm_error *err)
{
    cm_store_column *own =
        column == CM_EXPORT_CASE ? &store->ids : &store->further[column - CM_EXPORT_FURTHER];
    if (own->texts.bytes.file)
        return own;
    char group[40];
    snprintf(group, sizeof group, "%s/column_%zu", own->per_case ? "cases" : "events",
             column - CM_EXPORT_FURTHER);
    if (cm_store_column_open(own, &store->file, group,
                             own->per_case ? store->case_sizes.items.count : store->events, err))
        return own;
    cm_store_column_close(own);
    return NULL;
}

/* A column has two arrays. */
void cm_event_store_expect(cm_event_store *store, size_t columns)
{
    const uint64_t budget = store->options->memory,
                   window = (budget ? 8 * CM_MIB + budget / 8 : CM_GIB) / (2 * columns + 1);
    store->file.window = window < USUAL_WINDOW ? CM_MAX(window, CM_KIB) : 0;
}

bool cm_event_store_fail_case(const cm_event_store *store, cm_error *err)
{
    return cm_array_file_damaged(&store->file, "a case", "has no id, or no events", err);
}

bool cm_event_store_names(cm_event_store *store, cm_dictionary *activities, cm_dictionary *resources,
                          cm_error *err)
{
    return cm_texts_list(&store->activities, activities, err) &&
           cm_texts_list(&store->resources, resources, err) &&
           ((cm_dictionary_find(activities, cm_empty_cell()) == CM_NO_ID &&
             cm_dictionary_find(resources, cm_empty_cell()) == CM_NO_RESOURCE) ||
            cm_array_file_damaged(&store->file, "an empty name", "is out of place", err));
}

bool cm_event_store_values(cm_event_store *store, size_t column, cm_dictionary *values, cm_error *err)
{
    cm_store_column *own = cm_event_store_column(store, column, err);
    if (!own || !cm_store_column_load(own, err))
        return false;
    for (size_t code = 1; code < own->values.count && cm_ok(err); code++)
        cm_dictionary_add(values, cm_dictionary_text(&own->values, code), err);
    return cm_ok(err);
}

/* Turns units into microseconds. False if a time is out of range. */
CM_CLONED static bool scale_times(cm_time *times, size_t count, int64_t unit)
{
    const uint64_t earliest = (uint64_t)(CM_FIRST_TIME / unit),
                   span = (uint64_t)(CM_LAST_TIME / unit) - earliest;
    uint64_t latest = 0;
    for (size_t i = 0; i < count; i++) {
        latest = CM_MAX(latest, (uint64_t)times[i] - earliest);
        times[i] = (cm_time)((uint64_t)times[i] * (uint64_t)unit);
    }
    return latest <= span;
}

static bool read_times(cm_event_store *store, uint64_t first, size_t count, cm_event_arrays to, cm_error *err)
{
    if (!cm_array_numbers(&store->start, first, count, to.starts, err) ||
        (store->has_durations && !cm_array_numbers(&store->duration, first, count, to.ends, err)))
        return false;
    if (store->has_durations)
        for (size_t i = 0; i < count; i++)
            to.ends[i] = (cm_time)((uint64_t)to.ends[i] + (uint64_t)to.starts[i]);
    return (scale_times(to.starts, count, store->time_unit) &&
            (!store->has_durations || scale_times(to.ends, count, store->time_unit))) ||
           cm_array_file_damaged(&store->file, "a time", "is out of range", err);
}

bool cm_event_store_read(cm_event_store *store, uint64_t first, size_t count, cm_event_arrays to,
                         cm_error *err)
{
    if (!store->time_unit)
        memset(to.starts, 0, count * sizeof *to.starts);
    else if (!read_times(store, first, count, to, err))
        return false;
    if (!store->has_durations && to.ends != to.starts)
        memcpy(to.ends, to.starts, count * sizeof *to.ends);
    return cm_array_codes(&store->activity, first, count, cm_texts_count(&store->activities), to.activities,
                          err) &&
           cm_array_codes(&store->resource, first, count, cm_texts_count(&store->resources), to.resources,
                          err);
}
