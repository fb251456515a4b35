#include "analyses/matrix.h"

#include <stdlib.h>

#include "base/cpu.h"
#include "base/memory.h"
#include "exchange/collect.h"

#define REDUCED_AT_ONCE ((size_t)1 << 15)
#define BYTES_PER_SPARSE_ENTRY 128 /* with its key and slots, and room to grow */

static cm_sum dense_size(const cm_matrix *matrix)
{
    size_t count_size = sizeof *matrix->low_counts + sizeof *matrix->high_counts;
    return (cm_sum)matrix->cells * (count_size + (matrix->with_sums ? sizeof *matrix->sums : 0));
}

bool cm_matrix_init(cm_matrix *matrix, cm_workspace space, uint64_t cells, bool with_sums, uint64_t additions,
                    cm_error *err)
{
    *matrix = (cm_matrix){.space = space,
                          .cells = cells,
                          .with_sums = with_sums,
                          .sort = cm_sort_new(cm_workspace_part(space, 2))};
    /* Reducing a cell costs about a fiftieth of what a sparse addition does. */
    if (dense_size(matrix) > space.memory || cells > REDUCED_AT_ONCE + 32 * additions / space.team->size)
        return true;
    matrix->low_counts = cm_allocate(cells, sizeof *matrix->low_counts, err);
    matrix->high_counts = cm_allocate(cells, sizeof *matrix->high_counts, err);
    matrix->sums = with_sums ? cm_allocate(cells, sizeof *matrix->sums, err) : NULL;
    return cm_ok(err);
}

void cm_matrix_free(cm_matrix *matrix)
{
    free(matrix->low_counts);
    free(matrix->high_counts);
    free(matrix->sums);
    cm_dictionary_free(&matrix->index);
    free(matrix->entries);
    cm_sort_free(&matrix->sort);
    *matrix = (cm_matrix){0};
}

static bool add_dense(cm_matrix *matrix, const uint64_t *cells, const uint64_t *amounts, size_t count,
                      cm_error *err)
{
    uint8_t *restrict low_counts = matrix->low_counts;
    for (size_t i = 0; i < count; i++)
        if (CM_UNLIKELY(++low_counts[cells[i]] == 0) && ++matrix->high_counts[cells[i]] == 0)
            return cm_fail(err, "one rank has counted the same thing a trillion times; use more ranks");
    for (size_t i = 0; amounts && i < count; i++)
        matrix->sums[cells[i]] += amounts[i];
    matrix->has_sums |= amounts != NULL;
    return true;
}

static bool flush_sparse(cm_matrix *matrix, cm_error *err)
{
    for (size_t i = 0; i < matrix->index.count && cm_ok(err); i++) {
        const cm_matrix_entry *entry = &matrix->entries[i];
        char key[8];
        cm_store_key64(key, entry->cell);
        cm_text value = {(const char *)&entry->count,
                         sizeof entry->count + (entry->sum ? sizeof entry->sum : 0)};
        cm_sort_add(&matrix->sort, (cm_pair){{key, sizeof key}, value}, err);
    }
    cm_dictionary_free(&matrix->index);
    return cm_ok(err);
}

static bool add_sparse(cm_matrix *matrix, uint64_t cell, uint64_t amount, cm_error *err)
{
    size_t known = matrix->index.count;
    uint32_t id = cm_dictionary_add(&matrix->index, (cm_text){(const char *)&cell, sizeof cell}, err);
    if (id == CM_NO_ID || !CM_RESERVE(matrix->entries, matrix->capacity, known + 1, err))
        return false;
    if (id == known)
        matrix->entries[id] = (cm_matrix_entry){.cell = cell};
    matrix->entries[id].count++;
    matrix->entries[id].sum += amount;
    return known * BYTES_PER_SPARSE_ENTRY < matrix->space.memory * 3 / 4 || flush_sparse(matrix, err);
}

bool cm_matrix_add(cm_matrix *matrix, const uint64_t *cells, const uint64_t *amounts, size_t count,
                   cm_error *err)
{
    if (matrix->low_counts)
        return add_dense(matrix, cells, amounts, count, err);
    for (size_t i = 0; i < count; i++)
        if (!add_sparse(matrix, cells[i], amounts ? amounts[i] : 0, err))
            return false;
    return true;
}

CM_CLONED static void join_counts(const uint8_t *low, const uint32_t *high, size_t count,
                                  uint64_t *restrict whole)
{
    for (size_t i = 0; i < count; i++)
        whole[i] = (uint64_t)high[i] << 8 | low[i];
}

static void pass_counted(const cm_sum *sums, uint64_t first, size_t count, const uint64_t *whole,
                         cm_matrix_sink sink, cm_error *err)
{
    uint16_t counted[REDUCED_AT_ONCE];
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        counted[found] = (uint16_t)i;
        found += whole[i] != 0;
    }
    for (const uint16_t *i = counted; i < counted + found && cm_ok(err); i++)
        sink.take(sink.context, &(cm_matrix_entry){first + *i, whole[*i], sums ? sums[first + *i] : 0}, err);
}

static bool finish_dense(cm_matrix *matrix, cm_matrix_sink sink, cm_error *err)
{
    const cm_team *team = matrix->space.team;
    uint64_t *whole = cm_allocate(REDUCED_AT_ONCE, sizeof *whole, err);
    int64_t any_sums = matrix->has_sums;
    bool ready = cm_team_agree_on_most(team, &any_sums, 1, err) && whole;
    for (uint64_t first = 0; ready && first < matrix->cells; first += REDUCED_AT_ONCE) {
        size_t count = CM_MIN(matrix->cells - first, REDUCED_AT_ONCE);
        join_counts(matrix->low_counts + first, matrix->high_counts + first, count, whole);
        cm_team_reduce(team, whole, count);
        if (any_sums)
            cm_team_reduce_sums(team, matrix->sums + first, count);
        if (team->rank == 0)
            pass_counted(any_sums ? matrix->sums : NULL, first, count, whole, sink, err);
    }
    free(whole);
    return cm_team_agree(team, err);
}

static void merge_equal_cells(cm_sort *sort, cm_spool *merged, cm_error *err)
{
    cm_matrix_entry entry = {0};
    for (cm_pair pair; cm_ok(err) && cm_sort_next(sort, &pair, err);) {
        uint64_t cell = cm_load_key64(pair.key.bytes);
        cm_sum sum = 0;
        if (entry.count && cell != entry.cell)
            cm_spool_append(merged, &entry, sizeof entry, err);
        if (cell != entry.cell)
            entry = (cm_matrix_entry){.cell = cell};
        memcpy(&sum, pair.value.bytes + sizeof entry.count, pair.value.length - sizeof entry.count);
        entry.count += cm_load64(pair.value.bytes);
        entry.sum += sum;
    }
    if (entry.count)
        cm_spool_append(merged, &entry, sizeof entry, err);
}

static bool finish_sparse(cm_matrix *matrix, cm_matrix_sink sink, cm_error *err)
{
    cm_workspace space = matrix->space;
    cm_spool merged = cm_spool_new(space.scratch, space.memory / 4);
    flush_sparse(matrix, err);
    free(matrix->entries);
    matrix->entries = NULL;
    if (cm_sort_finish(&matrix->sort, err))
        merge_equal_cells(&matrix->sort, &merged, err);
    cm_sort_free(&matrix->sort);
    cm_spool_reader reader = {.spool = &merged};
    if (cm_collect(space.team, &merged, err) && space.team->rank == 0)
        for (cm_matrix_entry entry; cm_ok(err) && cm_spool_next(&reader, &entry, sizeof entry, err);)
            sink.take(sink.context, &entry, err);
    cm_spool_reader_free(&reader);
    cm_spool_free(&merged);
    return cm_team_agree(space.team, err);
}

bool cm_matrix_finish(cm_matrix *matrix, cm_matrix_sink sink, cm_error *err)
{
    bool finished = matrix->low_counts ? finish_dense(matrix, sink, err) : finish_sparse(matrix, sink, err);
    cm_matrix_free(matrix);
    return finished;
}
