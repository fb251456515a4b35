#include "analyses/tallies/matrix.h"

#include <stdlib.h>

#include "base/cpu.h"
#include "base/memory.h"
#include "exchange/reduce.h"

#define REDUCED_AT_ONCE ((size_t)1 << 15)
#define BYTES_PER_SPARSE_ENTRY 128 /* with its key and slots, and room to grow */

size_t cm_matrix_size(uint64_t cells, bool with_sums)
{
    return cells * (sizeof(uint8_t) + sizeof(uint32_t) + (with_sums ? sizeof(cm_sum) : 0));
}

bool cm_matrix_init(cm_matrix *matrix, cm_workspace space, uint64_t cells, bool with_sums, uint64_t additions,
                    cm_error *err)
{
    *matrix = (cm_matrix){.space = space,
                          .cells = cells,
                          .with_sums = with_sums,
                          .sort = cm_sort_new(cm_workspace_part(space, 2))};
    /* Reducing a cell costs about a fiftieth of what a sparse addition does. */
    if (cm_matrix_size(cells, with_sums) > space.memory ||
        cells > REDUCED_AT_ONCE + 32 * additions / space.team->size)
        return true;
    matrix->low_counts = cm_map(cells, err);
    matrix->high_counts = cm_allocate(cells, sizeof *matrix->high_counts, err);
    matrix->sums = with_sums ? cm_allocate(cells, sizeof *matrix->sums, err) : NULL;
    return cm_ok(err);
}

void cm_matrix_free(void *state)
{
    cm_matrix *matrix = state;
    cm_unmap(matrix->low_counts, matrix->cells);
    free(matrix->high_counts);
    free(matrix->sums);
    cm_dictionary_free(&matrix->index);
    free(matrix->entries);
    cm_sort_free(&matrix->sort);
    *matrix = (cm_matrix){0};
}

static bool carry(cm_matrix *matrix, uint64_t cell, uint64_t amount, cm_error *err)
{
    const uint64_t high = matrix->high_counts[cell] + amount;
    matrix->high_counts[cell] = (uint32_t)high;
    matrix->highest = CM_MAX(matrix->highest, (uint32_t)high);
    return high <= UINT32_MAX ||
           cm_fail(err, "one rank has counted the same thing a trillion times; use more ranks");
}

static bool add_dense(cm_matrix *matrix, const uint64_t *cells, const int64_t *amounts, size_t count,
                      cm_error *err)
{
    uint8_t *restrict low_counts = matrix->low_counts;
    for (size_t i = 0; i < count; i++)
        if (CM_UNLIKELY(++low_counts[cells[i]] == 0) && !carry(matrix, cells[i], 1, err))
            return false;
    cm_sum *restrict sums = matrix->sums;
    for (size_t i = 0; amounts && i < count; i++)
        sums[cells[i]] += (uint64_t)amounts[i];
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

static bool add_sparse(cm_matrix *matrix, uint64_t cell, uint64_t count, cm_sum amount, cm_error *err)
{
    size_t known = matrix->index.count;
    uint32_t id = cm_dictionary_add(&matrix->index, (cm_text){(const char *)&cell, sizeof cell}, err);
    if (id == CM_NO_ID || !CM_RESERVE(matrix->entries, matrix->capacity, known + 1, err))
        return false;
    if (id == known)
        matrix->entries[id] = (cm_matrix_entry){.cell = cell};
    matrix->entries[id].count += count;
    matrix->entries[id].sum += amount;
    return known * BYTES_PER_SPARSE_ENTRY < matrix->space.memory * 3 / 4 || flush_sparse(matrix, err);
}

bool cm_matrix_add(cm_matrix *matrix, const uint64_t *cells, const int64_t *amounts, size_t count,
                   cm_error *err)
{
    if (matrix->low_counts)
        return add_dense(matrix, cells, amounts, count, err);
    for (size_t i = 0; i < count; i++)
        if (!add_sparse(matrix, cells[i], 1, amounts ? (uint64_t)amounts[i] : 0, err))
            return false;
    return true;
}

bool cm_matrix_add_entry(cm_matrix *matrix, cm_matrix_entry entry, cm_error *err)
{
    if (!matrix->low_counts)
        return add_sparse(matrix, entry.cell, entry.count, entry.sum, err);
    const uint64_t low = matrix->low_counts[entry.cell] + entry.count;
    matrix->low_counts[entry.cell] = (uint8_t)low;
    if (entry.sum)
        matrix->sums[entry.cell] += entry.sum;
    matrix->has_sums |= entry.sum != 0;
    return carry(matrix, entry.cell, low >> 8, err);
}

/* Each rank is the root of one range of the pieces. Most counts are small, so they travel in 32 bits where
 * their sums allow it. */
typedef struct {
    cm_matrix *matrix;
    uint64_t pieces_per_root;
    bool any_sums, is_narrow;
    uint64_t *sent, *kept; /* a piece each, of either width */
} reduction;

CM_CLONED static void join_counts(const uint8_t *low, const uint32_t *high, size_t count, bool is_narrow,
                                  void *whole)
{
    for (size_t i = 0; is_narrow && i < count; i++)
        ((uint32_t *)whole)[i] = high[i] << 8 | low[i];
    for (size_t i = 0; !is_narrow && i < count; i++)
        ((uint64_t *)whole)[i] = (uint64_t)high[i] << 8 | low[i];
}

static size_t cells_from(const cm_matrix *matrix, uint64_t first)
{
    return first < matrix->cells ? CM_MIN(matrix->cells - first, REDUCED_AT_ONCE) : 0;
}

static void reduce_piece(const reduction *r, size_t root, uint64_t first)
{
    const cm_matrix *matrix = r->matrix;
    const cm_team *team = matrix->space.team;
    const size_t count = cells_from(matrix, first);
    uint64_t *whole = root == team->rank ? r->kept : r->sent;
    join_counts(matrix->low_counts + first, matrix->high_counts + first, count, r->is_narrow, whole);
    cm_team_reduce_counts(team, root, whole, count, r->is_narrow ? sizeof(uint32_t) : sizeof(uint64_t));
    if (r->any_sums)
        cm_team_reduce_sums(team, root, matrix->sums + first, count);
}

static uint64_t kept_count(const reduction *r, size_t i)
{
    return r->is_narrow ? cm_load32((const char *)r->kept + i * sizeof(uint32_t)) : r->kept[i];
}

static void pass_counted(const reduction *r, uint64_t first, cm_matrix_sink sink, cm_error *err)
{
    uint16_t counted[REDUCED_AT_ONCE];
    size_t found = 0;
    for (size_t i = 0, count = cells_from(r->matrix, first); i < count; i++) {
        counted[found] = (uint16_t)i;
        found += kept_count(r, i) != 0;
    }
    for (const uint16_t *i = counted; i < counted + found && cm_ok(err); i++)
        sink.take(
            sink.context,
            &(cm_matrix_entry){first + *i, kept_count(r, *i), r->any_sums ? r->matrix->sums[first + *i] : 0},
            err);
}

/* Every root gets a piece before any looks at its own, so that they all do that at the same time. */
static void reduce_pieces(const reduction *r, cm_matrix_sink sink, cm_error *err)
{
    const cm_team *team = r->matrix->space.team;
    const uint64_t stride = r->pieces_per_root * REDUCED_AT_ONCE;
    for (uint64_t offset = 0; offset < stride; offset += REDUCED_AT_ONCE) {
        for (size_t root = 0; root * stride + offset < r->matrix->cells; root++)
            reduce_piece(r, root, root * stride + offset);
        pass_counted(r, team->rank * stride + offset, sink, err);
    }
}

static bool finish_dense(cm_matrix *matrix, cm_matrix_sink sink, cm_error *err)
{
    const cm_team *team = matrix->space.team;
    uint64_t *room = cm_allocate(2 * REDUCED_AT_ONCE, sizeof *room, err);
    enum { ANY_SUMS, HIGHEST, VOTES };
    int64_t votes[VOTES] = {matrix->has_sums, matrix->highest};
    if (cm_team_agree_on_most(team, votes, VOTES, err) && room) {
        const uint64_t bound = (((uint64_t)votes[HIGHEST] + 1) << 8) * team->size,
                       round = REDUCED_AT_ONCE * team->size;
        const reduction r = {matrix,
                             (matrix->cells + round - 1) / round,
                             votes[ANY_SUMS],
                             bound <= UINT32_MAX,
                             room,
                             room + REDUCED_AT_ONCE};
        reduce_pieces(&r, sink, err);
    }
    free(room);
    return cm_team_agree(team, err);
}

typedef struct {
    cm_matrix_entry entry;
    cm_matrix_sink sink;
} sparse_reduction;

static void fold_cell(void *context, cm_text value)
{
    cm_matrix_entry *entry = &((sparse_reduction *)context)->entry;
    cm_sum sum = 0;
    memcpy(&sum, value.bytes + sizeof entry->count, value.length - sizeof entry->count);
    entry->count += cm_load64(value.bytes);
    entry->sum += sum;
}

static bool emit_cell(void *context, cm_text key, cm_error *err)
{
    sparse_reduction *r = context;
    const cm_matrix_entry entry = {cm_load_key64(key.bytes), r->entry.count, r->entry.sum};
    r->entry = (cm_matrix_entry){0};
    return r->sink.take(r->sink.context, &entry, err);
}

static bool finish_sparse(cm_matrix *matrix, cm_matrix_sink sink, cm_error *err)
{
    flush_sparse(matrix, err);
    free(matrix->entries);
    matrix->entries = NULL;
    return cm_reduce_by_key(&matrix->sort,
                            (cm_reducer){fold_cell, emit_cell, &(sparse_reduction){.sink = sink}}, err);
}

bool cm_matrix_finish(cm_matrix *matrix, cm_matrix_sink sink, cm_error *err)
{
    bool finished = matrix->low_counts ? finish_dense(matrix, sink, err) : finish_sparse(matrix, sink, err);
    cm_matrix_free(matrix);
    return finished;
}
