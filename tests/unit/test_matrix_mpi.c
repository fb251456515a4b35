#include "analyses/tallies/matrix.h"
#include "ranks.h"

enum { CELLS = 70000, ADDITIONS = 20000 };

static cm_error err;
static cm_matrix_entry wanted[CELLS];

typedef struct {
    uint64_t first, next, count;
} range;

/* Each entry must be the next one that is wanted. */
static bool check_entry(void *context, const cm_matrix_entry *entry, cm_error *failure)
{
    range *own = context;
    if (own->count++ == 0)
        own->first = own->next = entry->cell;
    assert_in_range(entry->cell, own->next, CELLS - 1);
    for (; own->next < entry->cell; own->next++)
        assert_int_equal(wanted[own->next].count, 0);
    assert_int_equal(entry->count, wanted[own->next].count);
    assert_true(entry->count > 0 && entry->sum == wanted[own->next++].sum);
    return cm_ok(failure);
}

static void finish_and_check(cm_matrix *matrix)
{
    range own = {0};
    assert_true(cm_matrix_finish(matrix, (cm_matrix_sink){check_entry, &own}, &err));
    uint64_t earlier = 0, all = 0;
    for (size_t cell = 0; cell < CELLS; cell++) {
        earlier += wanted[cell].count && cell < own.first;
        all += wanted[cell].count > 0;
    }
    const uint64_t before = cm_team_sum_before(&test_team, own.count);
    assert_true(own.count == 0 || before == earlier);
    cm_team_sum(&test_team, &own.count, 1);
    assert_int_equal(own.count, all);
    cm_matrix_free(matrix);
    memset(wanted, 0, sizeof wanted);
}

/* Half of the additions go to the last few cells, whose sums pass 64 bits. Rank 0 adds no amounts. */
static void add_randomly(cm_matrix *matrix)
{
    uint64_t seed = 1;
    for (size_t rank = 0; rank < test_team.size; rank++)
        for (int i = 0; i < ADDITIONS; i++) {
            uint64_t cell = CELLS - 1 - random_below(&seed, i % 2 ? 3 : CELLS),
                     amount = random_next(&seed) >> 5;
            bool has_amount = matrix->with_sums && (rank || test_team.size == 1);
            wanted[cell].count++;
            wanted[cell].sum += has_amount ? amount : 0;
            if (rank == test_team.rank)
                assert_true(
                    cm_matrix_add(matrix, &cell, has_amount ? &(int64_t){(int64_t)amount} : NULL, 1, &err));
        }
}

TEST(dense_and_sparse_give_the_same_cells)
{
    for (int dense = 0; dense < 2; dense++)
        for (int with_sums = 0; with_sums < 2; with_sums++) {
            cm_matrix matrix;
            cm_workspace space = test_space(dense ? 64 * CM_MIB : 128 * CM_KIB);
            assert_true(cm_matrix_init(&matrix, space, CELLS, with_sums, ADDITIONS * test_team.size, &err));
            assert_int_equal(matrix.low_counts != NULL, dense);
            add_randomly(&matrix);
            finish_and_check(&matrix);
        }
}

/* Counting that far would take too long, so the count is planted. */
static void plant(cm_matrix *matrix, uint64_t cell, uint64_t count)
{
    assert_true(cm_matrix_init(matrix, test_space(64 * CM_MIB), CELLS, false, CELLS, &err));
    matrix->low_counts[cell] = (uint8_t)count;
    matrix->highest = matrix->high_counts[cell] = (uint32_t)(count >> 8);
}

TEST(a_count_passes_32_bits)
{
    const uint64_t cells[] = {CELLS - 1, CELLS - 1};
    cm_matrix matrix;
    plant(&matrix, cells[0], UINT32_MAX);
    assert_true(cm_matrix_add(&matrix, cells, NULL, CM_COUNT_OF(cells), &err));
    wanted[cells[0]].count = (UINT32_MAX + UINT64_C(2)) * test_team.size;
    finish_and_check(&matrix);
}

TEST(a_count_that_has_no_room_is_an_error)
{
    cm_matrix matrix;
    cm_error failure = {0};
    plant(&matrix, 0, UINT64_MAX);
    assert_false(cm_matrix_add(&matrix, &(uint64_t){0}, NULL, 1, &failure));
    assert_contains(failure.message, "use more ranks");
    cm_matrix_free(&matrix);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dense_and_sparse_give_the_same_cells),
        cmocka_unit_test(a_count_passes_32_bits),
        cmocka_unit_test(a_count_that_has_no_room_is_an_error),
    };
    return run_on_ranks(tests, CM_COUNT_OF(tests));
}
