/* The distinct values of a further column, if they are few enough for the store to give them codes. That
 * depends on the log alone, whereas the codes of loading depend on who read what first. */
#pragma once

#include "exchange/team.h"
#include "log/schema.h"

/* Zeroed has seen nothing. */
typedef struct {
    bool are_many;
    cm_dictionary distinct;
    cm_numbering sorted; /* once merged; the first is empty */
    uint32_t *by_code;   /* of loading: whether it was seen, and once merged its place in `sorted` */
} cm_values;

bool cm_values_add(cm_values *values, const cm_schema *schema, cm_cell cell, cm_error *err);

/* As that, but quick if there is nothing to do. The cell is not empty. */
static inline bool cm_values_see(cm_values *values, const cm_schema *schema, cm_cell cell, cm_error *err)
{
    return values->are_many || (cell.code < CM_CELL_PLAIN && values->by_code && values->by_code[cell.code]) ||
           cm_values_add(values, schema, cell, err);
}

/* Collective. */
bool cm_values_merge(cm_values *values, const cm_schema *schema, uint32_t column, const cm_team *team,
                     cm_error *err);

/* After merging, unless they are many: the code of a cell that some rank has seen, or of an empty one. */
static inline uint32_t cm_values_code(const cm_values *values, cm_cell cell)
{
    return cell.code < CM_CELL_PLAIN ? values->by_code[cell.code]
                                     : values->sorted.ids[cm_dictionary_find(&values->distinct, cell.text)];
}

void cm_values_free(cm_values *values);
