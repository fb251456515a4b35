#include "load/intake/cell_packer.h"

#include <stdlib.h>

/* A column whose full dictionary misses most cells rests for so many batches, since each miss costs a search.
 */
#define BATCHES_OF_REST 63

typedef struct cm_column_codes {
    uint32_t codes[CM_BATCH_ROWS]; /* from `shared` on, a cell travels as text */
    uint32_t shared;
    size_t rest;
} column_codes;

/* Instances are compared as text. */
static cm_names *names_of(const cm_cell_packer *packer, const cm_column_place *place)
{
    return place->column < packer->map->schema->named_end
               ? cm_column_names(packer->dictionaries, place->column)
               : NULL;
}

bool cm_cell_packer_enter(cm_cell_packer *packer, const cm_layout *layout, cm_rows *rows, cm_error *err)
{
    if (!cm_column_map_find(packer->map, layout, &packer->places, err))
        return false;
    free(packer->codes);
    packer->codes =
        cm_allocate(CM_MIN(packer->places.count, CM_MOST_CODED_COLUMNS), sizeof *packer->codes, err);
    for (size_t i = 0; i < packer->places.count && cm_ok(err); i++) {
        const cm_column_place *place = &packer->places.items[i];
        (names_of(packer, place) ? cm_rows_use_codes : cm_rows_use)(rows, place->source, err);
    }
    return cm_ok(err);
}

void cm_cell_packer_free(cm_cell_packer *packer)
{
    free(packer->places.items);
    free(packer->codes);
    cm_buffer_free(&packer->bytes);
}

static void find_codes(cm_names *names, const cm_rows *rows, uint32_t source, column_codes *found,
                       cm_error *err)
{
    found->shared = found->rest ? 0 : (uint32_t)names->shared;
    if (found->rest)
        found->rest--;
    else if (2 * cm_names_number(names, rows->columns[source], &rows->forms[source], rows->count,
                                 found->codes, err) >
             rows->count)
        found->rest = BATCHES_OF_REST;
}

/* NULL if all of the column's cells travel as text. */
static const column_codes *codes_of(const cm_cell_packer *packer, size_t place)
{
    return place < CM_MOST_CODED_COLUMNS && packer->codes[place].shared ? &packer->codes[place] : NULL;
}

static void add_sizes(const cm_text *cells, const column_codes *codes, size_t count, size_t *restrict sizes)
{
    for (size_t row = 0; row < count; row++) {
        const bool coded = codes && codes->codes[row] < codes->shared;
        sizes[row] +=
            (cells[row].length > 0) * (coded ? CM_CELL_HEAD : cm_plain_cell_size(cells[row].length));
    }
}

static void put_cells(uint32_t column, const cm_text *cells, const column_codes *codes, size_t count,
                      char **restrict ends)
{
    for (size_t row = 0; row < count; row++)
        if (cells[row].length)
            ends[row] = codes && codes->codes[row] < codes->shared
                            ? cm_cell_put_code(ends[row], column, codes->codes[row])
                            : cm_cell_put_plain(ends[row], column, cells[row]);
}

static bool measure(cm_cell_packer *packer, const cm_rows *rows, size_t *sizes, cm_error *err)
{
    for (size_t i = 0; i < packer->places.count; i++) {
        const cm_column_place *place = &packer->places.items[i];
        for (size_t row = 0; place->code && row < rows->count; row++)
            sizes[row] += CM_CELL_HEAD;
        if (place->code)
            continue;
        cm_names *names = names_of(packer, place);
        if (names)
            find_codes(names, rows, place->source, &packer->codes[i], err);
        add_sizes(rows->columns[place->source], codes_of(packer, i), rows->count, sizes);
    }
    return cm_ok(err);
}

bool cm_cell_packer_pack(cm_cell_packer *packer, const cm_rows *rows, cm_error *err)
{
    size_t sizes[CM_BATCH_ROWS] = {0}, total = 0;
    if (!measure(packer, rows, sizes, err))
        return false;
    for (size_t row = 0; row < rows->count; row++)
        total += sizes[row];
    if (total >= CM_GIB)
        return cm_fail(err, "a few rows hold more than 1 GiB in the columns in use");
    if (!cm_buffer_reserve(&packer->bytes, total, err))
        return false;

    char *ends[CM_BATCH_ROWS], *at = packer->bytes.bytes;
    for (size_t row = 0; row < rows->count; at += sizes[row++])
        packer->cells[row] = (cm_text){ends[row] = at, sizes[row]};
    for (size_t i = 0; i < packer->places.count; i++) {
        const cm_column_place *place = &packer->places.items[i];
        for (size_t row = 0; place->code && row < rows->count; row++)
            ends[row] = cm_cell_put_code(ends[row], place->column, place->code);
        if (!place->code)
            put_cells(place->column, rows->columns[place->source], codes_of(packer, i), rows->count, ends);
    }
    return true;
}
