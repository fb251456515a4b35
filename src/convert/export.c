#include "convert/export.h"

#include <stdlib.h>

#include "base/notify.h"
#include "base/varint.h"
#include "convert/naming.h"
#include "files/compressor.h"
#include "formats/table.h"
#include "spill/sort_key.h"

#define PROGRESS_EVERY 65536

bool cm_export_format(const char *name, cm_input_format *format, cm_error *err)
{
    cm_text stem;
    bool packed = cm_packing_of_name(name, &stem) != CM_PACK_NONE;
    const char *dot = memrchr(stem.bytes, '.', stem.length);
    cm_text ending = {dot, dot ? (size_t)(stem.bytes + stem.length - dot) : 0};
    if (cm_text_equal_folded(ending, cm_text_of(".csv")))
        *format = CM_FORMAT_CSV;
    else if (cm_text_equal_folded(ending, cm_text_of(".xes")))
        *format = CM_FORMAT_XES;
    else if (!packed && (cm_text_equal_folded(ending, cm_text_of(".h5")) ||
                         cm_text_equal_folded(ending, cm_text_of(".hdf5"))))
        *format = CM_FORMAT_STORE;
    else if (!packed && cm_text_equal_folded(ending, cm_text_of(".parquet")))
        *format = CM_FORMAT_PARQUET;
    else
        return cm_fail_usage(
            err,
            "the name after -o chooses the format, and %s names none; end it in .parquet, .h5, .csv or .xes, "
            "the last two also with .gz or .zst",
            name);
    return true;
}

bool cm_export_init(cm_export *export, cm_export_plan plan, cm_error *err)
{
    size_t columns = plan.cargo->names.count;
    *export = (cm_export){.plan = plan,
                          .traits = {.column_count = columns,
                                     .activity_count = plan.vocabulary->activities.count,
                                     .resource_count = plan.vocabulary->resources.count,
                                     .types = cm_formats[plan.format].traces},
                          .carried = cm_allocate(columns, sizeof *export->carried, err),
                          .sort = cm_sort_new(plan.space),
                          .cells = cm_allocate(columns, sizeof *export->cells, err)};
    return cm_traits_init(&export->traits, err);
}

void cm_export_free(cm_export *export)
{
    cm_traits_free(&export->traits);
    cm_dictionary_free(&export->columns);
    free(export->carried);
    cm_sort_free(&export->sort);
    cm_buffer_free(&export->key);
    cm_buffer_free(&export->value);
    free(export->cells);
}

/* No two events have one key. Only CSV may part the events of a case. */
static bool make_key(cm_export *export, const cm_case *stretch, size_t i, cm_error *err)
{
    cm_sort_order order = export->plan.options->sort;
    bool by_case = !cm_formats[export->plan.format].table;
    export->key.length = 0;
    if (!cm_buffer_reserve(&export->key, 2 * stretch->id.length + 3 * sizeof(uint64_t), err))
        return false;
    char *at = export->key.bytes;
    if (order == CM_SORT_TIME)
        at =
            cm_key_put_number(at, cm_unsigned_order(by_case ? export->case_start : stretch->events[i].start));
    if (order == CM_SORT_CASE)
        at = cm_key_put_text(at, stretch->id);
    if (order == CM_SORT_INPUT && !by_case)
        at = cm_key_put_number(at, stretch->details[i].position);
    else
        at = cm_key_put_number(cm_key_put_number(at, export->case_position), export->place);
    export->key.length = (size_t)(at - export->key.bytes);
    return true;
}

static bool make_value(cm_export *export, const cm_case *stretch, size_t i, cm_error *err)
{
    cm_buffer *value = &export->value;
    cm_text payload = stretch->details[i].payload;
    bool closes = stretch->closes && i + 1 == stretch->count;
    value->length = 0;
    return cm_buffer_append(value, &stretch->events[i], sizeof(cm_event), err) &&
           cm_varint_append(value, export->place << 1 | closes, err) &&
           cm_counted_append(value, stretch->id, err) &&
           cm_buffer_append(value, payload.bytes, payload.length, err);
}

static bool take(void *context, const cm_case *stretch, cm_error *err)
{
    cm_export *export = context;
    if (stretch->opens) {
        export->cases++;
        export->place = 0;
        export->case_start = stretch->events[0].start;
        export->case_position = stretch->details[0].position;
    }
    export->events += stretch->count;
    for (size_t i = 0; i < stretch->count; i++) {
        export->place++;
        if (!make_key(export, stretch, i, err) || !make_value(export, stretch, i, err) ||
            !cm_sort_add(&export->sort,
                         (cm_pair){cm_buffer_text(&export->key), cm_buffer_text(&export->value)}, err))
            return false;
    }
    return cm_traits_add(&export->traits, stretch, err);
}

cm_case_sink cm_export_sink(cm_export *export)
{
    return (cm_case_sink){.take = take, .context = export};
}

static bool settle_columns(cm_export *export, cm_error *err)
{
    const cm_cargo *cargo = export->plan.cargo;
    size_t count = 0;
    for (uint32_t column = 0; column < cargo->names.count; column++)
        if (cargo->declared[column] || export->traits.columns[column].filled)
            export->carried[count++] = column;
    return cm_name_columns(&cargo->names, export->carried, count, export->plan.format, &export->columns, err);
}

bool cm_export_finish(cm_export *export, cm_error *err)
{
    cm_team *team = export->plan.space.team;
    cm_team_sum(team, &export->events, 1);
    cm_team_sum(team, &export->cases, 1);
    cm_traits_merge(&export->traits, team);
    settle_columns(export, err);
    return cm_team_agree(team, err) && cm_sort_finish(&export->sort, err);
}

static void unpack(cm_export *export, const char *at, cm_export_row *row)
{
    memcpy(&row->event, at, sizeof row->event);
    at += sizeof row->event;
    uint64_t place = cm_varint_take(&at);
    row->place = place >> 1;
    row->closes = place & 1;
    row->id = cm_counted_take(&at);
    row->activity = export->plan.vocabulary->activities.names[row->event.activity];
    row->resource = export->plan.vocabulary->resources.names[row->event.resource];
    row->cells = export->cells;
    for (size_t carried = 0, column = 0; column < export->columns.count; carried++) {
        export->cells[column] = cm_counted_take(&at);
        column += export->carried[column] == carried;
    }
}

bool cm_export_next(cm_export *export, cm_export_row *row, cm_error *err)
{
    cm_pair pair;
    if (!cm_ok(err) || !cm_sort_next(&export->sort, &pair, err)) {
        cm_sort_free(&export->sort);
        return false;
    }
    if (++export->taken % PROGRESS_EVERY == 0)
        cm_notify_share(export->plan.observer, "writing", export->taken, export->sort.received,
                        export->plan.input_bytes);
    unpack(export, pair.value.bytes, row);
    return true;
}
