/* Counts, and if asked sums an amount, for each cell of a matrix. While the matrix is small it is dense and
 * goes through MPI_Reduce. Beyond that it is sparse and merged by key, and no rank holds more than its
 * memory. */
#pragma once

#include "base/dictionary.h"
#include "exchange/sort.h"

typedef struct {
    uint64_t cell, count;
    cm_sum sum;
} cm_matrix_entry;

/* Zeroed is empty. */
typedef struct {
    cm_workspace space;
    uint64_t cells;
    bool with_sums, has_sums;

    /* Dense, if not NULL. A count is split, so that the part which always changes stays in the cache. */
    uint8_t *low_counts;
    uint32_t *high_counts, highest;
    cm_sum *sums;

    cm_dictionary index; /* sparse: from cells to their place in `entries` */
    cm_matrix_entry *entries;
    size_t capacity;
    cm_sort sort;
} cm_matrix;

/* Not collective, but all ranks must give the same sizes. `additions` is about how many all will make
 * together. Release it with cm_matrix_free, also after a failure. */
bool cm_matrix_init(cm_matrix *matrix, cm_workspace space, uint64_t cells, bool with_sums, uint64_t additions,
                    cm_error *err);
void cm_matrix_free(void *state);

/* The memory in which such a matrix can be dense. */
size_t cm_matrix_size(uint64_t cells, bool with_sums);

/* Not collective: counts each of the cells once. `amounts` may be NULL for none. */
bool cm_matrix_add(cm_matrix *matrix, const uint64_t *cells, const int64_t *amounts, size_t count,
                   cm_error *err);

/* Not collective: adds the entry's count and sum to its cell. */
bool cm_matrix_add_entry(cm_matrix *matrix, cm_matrix_entry entry, cm_error *err);

typedef struct {
    bool (*take)(void *context, const cm_matrix_entry *entry, cm_error *err);
    void *context;
} cm_matrix_sink;

/* Collective, once: gives each rank's sink a range of the cells that were counted on any rank, ascending, and
 * rank 0 the first. That has all of a small dense matrix. Frees the matrix. */
bool cm_matrix_finish(cm_matrix *matrix, cm_matrix_sink sink, cm_error *err);
