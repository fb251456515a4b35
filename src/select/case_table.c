#include "select/case_table.h"

#include "exchange/collect.h"
#include "exchange/sort.h"

/* The note on a case is its row, and then its id. */
bool cm_case_table_add(cm_case_table *table, const cm_case *stretch, const cm_case_row *row, cm_error *err)
{
    table->note.length = 0;
    return cm_buffer_append(&table->note, row, sizeof *row, err) &&
           cm_buffer_append(&table->note, stretch->id.bytes, stretch->id.length, err) &&
           cm_variant_ranks_add(&table->ranks, stretch, cm_buffer_text(&table->note), err);
}

bool cm_case_table_finish(cm_case_table *table, cm_workspace space, cm_spool *rows, cm_error *err)
{
    cm_sort sort = cm_sort_new(space);
    *rows = cm_spool_new(space.scratch, space.memory / 4);
    cm_variant_ranks_finish(&table->ranks, CM_ALL_VARIANTS, err);
    cm_text note;
    for (uint64_t rank; cm_ok(err) && cm_variant_ranks_next(&table->ranks, &rank, &note, err);) {
        cm_case_row row;
        memcpy(&row, note.bytes, sizeof row);
        row.variant = rank;
        cm_text id = {note.bytes + sizeof row, note.length - sizeof row};
        cm_sort_add(&sort, (cm_pair){id, {(const char *)&row, sizeof row}}, err);
    }
    cm_case_table_free(table);
    cm_sort_finish(&sort, err);
    for (cm_pair pair; cm_ok(err) && cm_sort_next(&sort, &pair, err);)
        cm_pair_spool(rows, pair, err);
    cm_sort_free(&sort);
    return cm_collect(space.team, rows, err);
}

void cm_case_table_free(cm_case_table *table)
{
    cm_variant_ranks_free(&table->ranks);
    cm_buffer_free(&table->note);
}
