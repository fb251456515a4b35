#include "conform/simplex.h"

#include <math.h>
#include <stdlib.h>

#include "base/dictionary.h"
#include "base/hash.h"
#include "base/memory.h"

#define ROUNDING 1e-9    /* anything smaller is taken for 0 */
#define LEAST_PIVOT 1e-6 /* a smaller one is an error that has grown */
#define PIVOTS_PER_ROW 20

/* Most of the numbers are whole, and making them so again keeps errors from growing with each pivot. A double
 * as large as the addend has no fraction, so the sum is rounded. */
static double snapped(double value)
{
    double whole = value + 0x1.8p52 - 0x1.8p52;
    return fabs(value - whole) < ROUNDING ? whole : value;
}

static void reset_basis(cm_simplex *lp)
{
    memset(lp->inverse, 0, lp->rows * lp->rows * sizeof *lp->inverse);
    for (size_t row = 0; row < lp->rows; row++) {
        lp->inverse[row * lp->rows + row] = 1;
        lp->basis[row] = CM_NO_ID;
        lp->prices[row] = (cm_price){0};
        lp->amounts[row] = lp->b[row] = 0;
    }
    for (size_t column = 0; column < lp->column_count; column++)
        lp->columns[column].basic_in = CM_NO_ID;
    lp->work += lp->rows * lp->rows;
}

bool cm_simplex_open(cm_simplex *lp, size_t rows, cm_error *err)
{
    *lp = (cm_simplex){.rows = rows};
    lp->basis = cm_allocate(rows, sizeof *lp->basis, err);
    lp->prices = cm_allocate(rows, sizeof *lp->prices, err);
    lp->b = cm_allocate(rows, sizeof *lp->b, err);
    lp->amounts = cm_allocate(rows, sizeof *lp->amounts, err);
    lp->pivot_row = cm_allocate(rows, sizeof *lp->pivot_row, err);
    lp->pivot_column = cm_allocate(rows, sizeof *lp->pivot_column, err);
    lp->nonzeros = cm_allocate(rows, sizeof *lp->nonzeros, err);
    lp->inverse = cm_allocate(rows * rows, sizeof *lp->inverse, err);
    if (cm_ok(err))
        reset_basis(lp);
    return cm_ok(err);
}

void cm_simplex_free(cm_simplex *lp)
{
    free(lp->columns);
    free(lp->entries);
    free(lp->basis);
    free(lp->prices);
    free(lp->b);
    free(lp->amounts);
    free(lp->pivot_row);
    free(lp->pivot_column);
    free(lp->nonzeros);
    free(lp->inverse);
    *lp = (cm_simplex){0};
}

void cm_simplex_add_entry(cm_simplex *lp, cm_coefficient entry, cm_error *err)
{
    if (CM_RESERVE(lp->entries, lp->entry_capacity, lp->entry_count + 1, err))
        lp->entries[lp->entry_count++] = entry;
}

void cm_simplex_end_column(cm_simplex *lp, double cost, cm_error *err)
{
    size_t id = lp->column_count;
    if (!CM_RESERVE(lp->columns, lp->column_capacity, id + 1, err))
        return;
    /* From 1 to 2, and scattered, so that no two ways to a solution cost the same. */
    double tie = 1 + (double)(uint32_t)cm_hash((cm_text){(const char *)&id, sizeof id}) / UINT32_MAX;
    lp->columns[lp->column_count++] =
        (cm_simplex_column){id ? lp->columns[id - 1].end : 0, lp->entry_count, {cost, tie}, CM_NO_ID};
}

static cm_price reduced_cost(const cm_simplex *lp, size_t column)
{
    cm_price cost = lp->columns[column].cost;
    for (size_t i = lp->columns[column].begin; i < lp->columns[column].end; i++) {
        cost.main -= lp->prices[lp->entries[i].row].main * lp->entries[i].value;
        cost.tie -= lp->prices[lp->entries[i].row].tie * lp->entries[i].value;
    }
    return cost;
}

static double dot(const double *dense, const cm_coefficient *sparse, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += dense[sparse[i].row] * sparse[i].value;
    return sum;
}

/* Adds a vector, as a combination of the basis. */
static void express(cm_simplex *lp, const cm_coefficient *vector, size_t count, double *restrict amounts)
{
    size_t rows = lp->rows;

    for (size_t i = 0; i < count; i++) {
        const double *column = lp->inverse + vector[i].row * rows;
        for (size_t row = 0; row < rows; row++)
            amounts[row] += column[row] * vector[i].value;
    }
    lp->work += rows * count / 2;
}

/* The row whose variable is farthest out of its range, or CM_NO_ID. */
static uint32_t leaving_row(const cm_simplex *lp)
{
    uint32_t worst = CM_NO_ID;
    double most = CM_SIMPLEX_SLACK;
    for (uint32_t row = 0; row < lp->rows; row++) {
        double excess = lp->basis[row] == CM_NO_ID ? fabs(lp->amounts[row]) : -lp->amounts[row];
        if (excess > most) {
            most = excess;
            worst = row;
        }
    }
    return worst;
}

/* Moves the prices along the pivot row until a column stops them, and returns that. CM_NO_ID if none does. */
static uint32_t entering_column(cm_simplex *lp)
{
    uint32_t best = CM_NO_ID;
    cm_price step = {INFINITY, 0};
    for (uint32_t id = 0; id < lp->column_count; id++) {
        const cm_simplex_column *column = &lp->columns[id];
        double slope = dot(lp->pivot_row, lp->entries + column->begin, column->end - column->begin);
        if (slope <= ROUNDING)
            continue;
        cm_price own = reduced_cost(lp, id);
        own = (cm_price){own.main / slope, own.tie / slope};
        if (own.main < step.main - ROUNDING || (own.main < step.main + ROUNDING && own.tie < step.tie)) {
            step = own;
            best = id;
        }
    }
    for (size_t row = 0; best != CM_NO_ID && row < lp->rows; row++) {
        lp->prices[row].main = snapped(lp->prices[row].main + step.main * lp->pivot_row[row]);
        lp->prices[row].tie += step.tie * lp->pivot_row[row];
    }
    lp->work += 4 * lp->entry_count + 8 * lp->rows;
    return best;
}

/* Rewrites a combination of the old basis as one of the new. */
static void eliminate(double *vector, uint32_t row, double pivot, const cm_coefficient *others, size_t count)
{
    double factor = vector[row] = snapped(vector[row] / pivot);
    for (size_t i = 0; i < count; i++)
        vector[others[i].row] = snapped(vector[others[i].row] - factor * others[i].value);
}

/* False if the inverse has become too inexact. */
static bool exchange(cm_simplex *lp, uint32_t row, uint32_t entering)
{
    cm_simplex_column *column = &lp->columns[entering];
    memset(lp->pivot_column, 0, lp->rows * sizeof *lp->pivot_column);
    express(lp, lp->entries + column->begin, column->end - column->begin, lp->pivot_column);
    if (!(fabs(lp->pivot_column[row]) > LEAST_PIVOT))
        return false;
    size_t count = 0;
    for (uint32_t other = 0; other < lp->rows; other++)
        if (other != row && fabs(lp->pivot_column[other]) >= ROUNDING)
            lp->nonzeros[count++] = (cm_coefficient){other, lp->pivot_column[other]};
    eliminate(lp->amounts, row, lp->pivot_column[row], lp->nonzeros, count);
    for (size_t i = 0; i < lp->rows; i++) {
        if (lp->pivot_row[i] != 0) {
            eliminate(lp->inverse + i * lp->rows, row, lp->pivot_column[row], lp->nonzeros, count);
            lp->work += 2 * count;
        }
    }
    if (lp->basis[row] != CM_NO_ID)
        lp->columns[lp->basis[row]].basic_in = CM_NO_ID;
    lp->basis[row] = entering;
    column->basic_in = row;
    return true;
}

static bool prices_hold(cm_simplex *lp)
{
    lp->work += 3 * lp->entry_count;
    for (size_t column = 0; column < lp->column_count; column++)
        if (!(reduced_cost(lp, column).main >= -ROUNDING))
            return false;
    return true;
}

/* Updates the amounts by the few entries in which `b` differs from the last one. */
static void set_problem(cm_simplex *lp, const cm_coefficient *b, size_t count)
{
    double *dense = memset(lp->pivot_column, 0, lp->rows * sizeof *dense);
    for (size_t i = 0; i < count; i++)
        dense[b[i].row] += b[i].value;
    size_t changes = 0;
    for (uint32_t row = 0; row < lp->rows; row++) {
        if (dense[row] != lp->b[row])
            lp->nonzeros[changes++] = (cm_coefficient){row, dense[row] - lp->b[row]};
        lp->b[row] = dense[row];
    }
    express(lp, lp->nonzeros, changes, lp->amounts);
    lp->work += 4 * (lp->rows + count);
}

typedef enum { OPTIMAL, IMPOSSIBLE, LOST } outcome;

static outcome pivot_to_optimum(cm_simplex *lp, const cm_coefficient *b, size_t count)
{
    size_t pivots = 0;
    outcome end = OPTIMAL;
    for (uint32_t row; end == OPTIMAL && (row = leaving_row(lp)) != CM_NO_ID;) {
        double sign = lp->amounts[row] > 0 ? 1 : -1;
        for (size_t i = 0; i < lp->rows; i++)
            lp->pivot_row[i] = sign * lp->inverse[i * lp->rows + row];
        uint32_t entering = entering_column(lp);
        if (entering == CM_NO_ID) /* the prices can rise for ever (Farkas) */
            end = dot(lp->pivot_row, b, count) > CM_SIMPLEX_SLACK ? IMPOSSIBLE : LOST;
        else if (++pivots > PIVOTS_PER_ROW * lp->rows || !exchange(lp, row, entering))
            end = LOST;
    }
    return pivots == 0 || prices_hold(lp) ? end : LOST;
}

double cm_simplex_bound(cm_simplex *lp, const cm_coefficient *b, size_t count)
{
    set_problem(lp, b, count);
    outcome end = pivot_to_optimum(lp, b, count);
    if (end == LOST)
        reset_basis(lp);
    double bound = 0;
    for (size_t i = 0; i < count; i++)
        bound += lp->prices[b[i].row].main * b[i].value;
    return end == IMPOSSIBLE ? INFINITY : bound;
}

double cm_simplex_amount(const cm_simplex *lp, size_t column)
{
    uint32_t row = lp->columns[column].basic_in;
    return row == CM_NO_ID ? 0 : lp->amounts[row];
}

double cm_simplex_penalty(const cm_simplex *lp, size_t column)
{
    return reduced_cost(lp, column).main;
}
