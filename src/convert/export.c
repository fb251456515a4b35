#include "convert/export.h"

#include <stdlib.h>

#include "base/notify.h"
#include "base/varint.h"
#include "convert/naming.h"
#include "files/compressor.h"
#include "formats/table.h"
#include "log/exported.h"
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
    const size_t columns = plan.schema->column_count;
    *export = (cm_export){.plan = plan,
                          .traits = {.schema = plan.schema, .types = cm_formats[plan.format].traces},
                          .carried = cm_allocate(columns, sizeof *export->carried, err),
                          .sort = cm_sort_new(plan.space),
                          .cells = cm_allocate(columns + 1, sizeof *export->cells, err),
                          .places = cm_allocate(columns, sizeof *export->places, err)};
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
    free(export->places);
}

/* No two events have one key. Only CSV may part the events of a case. */
static bool make_key(cm_export *export, const cm_block *block, size_t i, cm_error *err)
{
    cm_sort_order order = export->plan.options->sort;
    bool by_case = !cm_formats[export->plan.format].table;
    const cm_text id = cm_block_id(block, block->cases[i]);
    export->key.length = 0;
    if (!cm_buffer_reserve(&export->key, 2 * id.length + 3 * sizeof(uint64_t), err))
        return false;
    char *at = export->key.bytes;
    if (order == CM_SORT_TIME)
        at = cm_key_put_number(at, cm_unsigned_order(by_case ? export->case_start : block->starts[i]));
    if (order == CM_SORT_CASE)
        at = cm_key_put_text(at, id);
    if (order == CM_SORT_INPUT && !by_case)
        at = cm_key_put_number(at, block->positions[i]);
    else
        at = cm_key_put_number(cm_key_put_number(at, export->case_position), export->place);
    export->key.length = (size_t)(at - export->key.bytes);
    return true;
}

static bool make_value(cm_export *export, const cm_block *block, size_t i, cm_error *err)
{
    cm_buffer *value = &export->value;
    const cm_text cells = cm_block_span(block, block->cells[i]);
    const bool closes = block->closes && i + 1 == block->firsts[block->cases[i] + 1];
    value->length = 0;
    return cm_block_append_events(block, i, 1, value, err) &&
           cm_varint_append(value, export->place << 1 | closes, err) &&
           cm_counted_append(value, cm_block_id(block, block->cases[i]), err) &&
           cm_buffer_append(value, cells.bytes, cells.length, err);
}

static bool take(void *context, const cm_block *block, cm_error *err)
{
    cm_export *export = context;
    export->events += block->count;
    export->cases += cm_block_closed(block);
    for (size_t i = 0; i < block->count; i++) {
        if (cm_block_opens_case(block, i)) {
            export->place = 0;
            export->case_start = block->starts[i];
            export->case_position = block->positions[i];
        }
        export->place++;
        if (!make_key(export, block, i, err) || !make_value(export, block, i, err) ||
            !cm_sort_add(&export->sort,
                         (cm_pair){cm_buffer_text(&export->key), cm_buffer_text(&export->value)}, err))
            return false;
    }
    return cm_traits_add(&export->traits, block, err);
}

cm_block_sink cm_export_sink(cm_export *export)
{
    return (cm_block_sink){take, export};
}

static bool settle_columns(cm_export *export, cm_error *err)
{
    const cm_schema *schema = export->plan.schema;
    uint32_t count = 0;
    for (uint32_t column = 0; column < schema->column_count; column++) {
        const bool is_wanted = column < schema->further_count || column == schema->suspensions;
        export->places[column] = schema->column_count;
        if (is_wanted && (schema->columns[column].declared || export->traits.columns[column].filled)) {
            export->places[column] = count;
            export->carried[count++] = column;
        }
    }
    if (count > CM_MAX_COLUMNS - CM_EXPORT_FURTHER - 1)
        return cm_fail(
            err,
            "the converted log would have more than the limit of %d columns; name those you need with --keep",
            CM_MAX_COLUMNS);
    return cm_name_columns(schema, export->carried, count, export->plan.format, &export->columns, err);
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

static void unpack(cm_export *export, cm_text value, cm_export_row *row)
{
    const char *at = value.bytes;
    memcpy(&row->event, at, sizeof row->event);
    at += sizeof row->event;
    uint64_t place = cm_varint_take(&at);
    row->place = place >> 1;
    row->closes = place & 1;
    row->id = cm_counted_take(&at);
    row->activity = export->plan.schema->activities.names[row->event.activity];
    row->resource = export->plan.schema->resources.names[row->event.resource];
    row->cells = export->cells;
    for (size_t column = 0; column < export->columns.count; column++)
        export->cells[column] = cm_empty_cell();
    while (at < value.bytes + value.length) {
        const cm_cell cell = cm_cell_take(&at);
        export->cells[export->places[cell.column]] = cm_schema_cell(export->plan.schema, cell);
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
    unpack(export, pair.value, row);
    return true;
}
