#include "formats/columns/preview.h"

#include "base/json.h"

#define LONGEST_CELL 4096
/* Later columns are listed without values: a batch takes 4 KiB for each column in use. */
#define COLUMNS_WITH_VALUES 4096

static json_t *describe_column(const cm_layout *layout, size_t column)
{
    json_t *roles = json_array();
    bool guessed = false;
    for (cm_role role = 0; role < CM_ROLE_COUNT; role++) {
        if (cm_columns_play(&layout->columns, role, column) && !cm_layout_is_presumed(layout, role)) {
            json_array_append_new(roles, json_string(cm_role_option(role)));
            guessed |= cm_layout_role(layout, role)->guessed;
        }
    }
    return json_pack("{so so sb}", "name", cm_json_text(cm_header_name(layout->header, column)), "roles",
                     roles, "guessed", guessed);
}

typedef struct {
    json_t *rows;
    size_t wanted;
} collector;

static bool take_rows(void *context, cm_rows *rows, cm_error *stop)
{
    const collector *first = context;
    for (size_t row = 0; row < rows->count && json_array_size(first->rows) < first->wanted; row++) {
        json_t *cells = json_array();
        for (size_t column = 0; column < CM_MIN(rows->column_count, COLUMNS_WITH_VALUES); column++) {
            cm_text cell = rows->columns[column] ? rows->columns[column][row] : cm_text_of("[...]");
            json_array_append_new(cells,
                                  cm_json_text((cm_text){cell.bytes, CM_MIN(cell.length, LONGEST_CELL)}));
        }
        json_array_append_new(first->rows, cells);
    }
    return json_array_size(first->rows) < first->wanted || cm_fail(stop, "enough");
}

json_t *cm_preview_rows(cm_source *source, size_t count, cm_error *err)
{
    collector first = {json_array(), count};
    cm_rows *rows = cm_rows_new(source->header.count, err);
    for (size_t column = 0; cm_ok(err) && column < CM_MIN(source->header.count, COLUMNS_WITH_VALUES);
         column++)
        if (!cm_source_holds_lists(source, column))
            cm_rows_use(rows, column, err);
    if (cm_ok(err))
        source->read(source, &(cm_slice){.limit = 64 * CM_MIB}, rows, (cm_row_sink){take_rows, &first},
                     &(cm_error){0});
    cm_rows_free(rows);
    return first.rows;
}

json_t *cm_preview(cm_source *source, const cm_layout *layout, cm_error *err)
{
    json_t *columns = json_array();
    for (size_t column = 0; column < source->header.count; column++)
        json_array_append_new(columns, describe_column(layout, column));
    return json_pack("{ss so so}", "format", source->dialect, "columns", columns, "first_rows",
                     cm_preview_rows(source, CM_PREVIEW_ROWS, err));
}
