/* Lower bounds on min c·x, where Ax = b and x >= 0, for many b and one A and c >= 0.
 *
 * This is the dual simplex method. Its prices y keep yA <= c, so y·b is a bound for every b, and each problem
 * starts from the basis of the one before. A search asks for thousands that differ by one column, and most
 * then take a pivot or none; setting up a call of a general solver costs many times that. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

/* The inverse of the basis is a dense matrix. */
#define CM_SIMPLEX_MOST_ROWS 1500

typedef struct {
    uint32_t row;
    double value;
} cm_coefficient;

/* A cost or a price. The second part only breaks ties, which keeps the method from cycling. */
typedef struct {
    double main, tie;
} cm_price;

typedef struct {
    size_t begin, end; /* of its entries */
    cm_price cost;
    uint32_t basic_in; /* a row, or CM_NO_ID */
} cm_simplex_column;

/* Zeroed is empty. */
typedef struct {
    size_t rows;
    cm_simplex_column *columns;
    cm_coefficient *entries;
    size_t column_count, column_capacity, entry_count, entry_capacity;
    uint64_t work; /* so far, in units of about a nanosecond */
    /* By row. A row begins with an artificial variable in the basis, CM_NO_ID, which must end at 0. */
    uint32_t *basis;
    cm_price *prices;
    double *b, *amounts, *pivot_row, *pivot_column;
    cm_coefficient *nonzeros;
    double *inverse; /* column after column */
} cm_simplex;

/* Begins a new problem. Free it even on failure. */
bool cm_simplex_open(cm_simplex *lp, size_t rows, cm_error *err);
void cm_simplex_free(cm_simplex *lp);

/* A column is the entries that were added since the one before. Entries of one row add up. */
void cm_simplex_add_entry(cm_simplex *lp, cm_coefficient entry, cm_error *err);
void cm_simplex_end_column(cm_simplex *lp, double cost, cm_error *err);

/* The minimum, or INFINITY if there is no solution. The result is checked against A and c, so rounding can
 * make it weaker, but not wrong by more than CM_SIMPLEX_SLACK for an x that sums to ten million or less. */
#define CM_SIMPLEX_SLACK 0.01
double cm_simplex_bound(cm_simplex *lp, const cm_coefficient *b, size_t count);

/* Of the last problem: a column's share in the solution, and by how much using it once raises the bound. */
double cm_simplex_amount(const cm_simplex *lp, size_t column);
double cm_simplex_penalty(const cm_simplex *lp, size_t column);
