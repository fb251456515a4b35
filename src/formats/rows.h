/* A batch of rows, column by column: what every source delivers.
 *
 * Its consumer says which columns it uses, and in which form. Every source can give text. One that has a
 * column as times, or as codes into a dictionary, hands those over as they are to a consumer that takes them.
 */
#pragma once

#include "base/error.h"
#include "log/event.h"

#define CM_BATCH_ROWS 256

typedef enum {
    CM_ROW_WHOLE,
    CM_ROW_SHORT, /* it ends before a column in use; the missing cells are empty */
    CM_ROW_LONG,  /* it has text beyond the header's columns */
    /* For these, `widths` has a place, from 0: a byte of the row, or else a column. */
    CM_ROW_MALFORMED,   /* it breaks its format's syntax, and all its cells are empty */
    CM_ROW_HAS_LIST,    /* a cell in use has several values */
    CM_ROW_HAS_FORMULA, /* a cell in use has a formula that was never calculated */
} cm_row_shape;

/* Stands for an empty cell among times. */
#define CM_NO_TIME INT64_MIN

/* What a column has beside its cells. The arrays have CM_BATCH_ROWS items, and are NULL unless asked for. */
typedef struct {
    bool needs_text; /* if not, only `times` is in use, and the cells stay empty */
    cm_time *times;  /* in UTC and within the years 1 to 9999, or CM_NO_TIME */
    /* If the source sets `dictionary`, equal codes stand for equal cells, in every batch of this source that
     * has the same `dictionary`. The codes are below `code_count`. The cells are filled all the same. */
    uint32_t *codes;
    uint64_t dictionary;
    uint32_t code_count;
} cm_column_forms;

/* Cells are padded (see CM_PADDING), even empty ones, and valid only while the batch is being delivered. */
typedef struct {
    size_t count;
    cm_text **columns;      /* by header index, CM_BATCH_ROWS cells each; NULL for a column not in use */
    cm_column_forms *forms; /* by header index */
    size_t column_count;
    uint32_t *used; /* the header indices in use, ascending */
    size_t used_count;
    bool ascii;                      /* if set, no cell has a byte above 127 */
    bool all_whole;                  /* if set, `shapes` and `widths` need not be filled */
    bool traced;                     /* if not set, `traces` need not be filled */
    uint64_t offsets[CM_BATCH_ROWS]; /* where each row starts in the file */
    uint64_t lines[CM_BATCH_ROWS];   /* line ends between the start of the slice and each row */
    uint64_t traces[CM_BATCH_ROWS];  /* where the row's XES trace starts in the file */
    uint32_t widths[CM_BATCH_ROWS];  /* the number of fields */
    uint8_t shapes[CM_BATCH_ROWS];   /* cm_row_shape */
} cm_rows;

/* A batch for `column_count` columns, none of them in use yet. Release it with cm_rows_free. */
cm_rows *cm_rows_new(size_t column_count, cm_error *err);

/* Put a column in use: as text; as text with codes where the source has them; or as times, which the source
 * must hold (see cm_source). Its cells start out empty. */
bool cm_rows_use(cm_rows *rows, size_t column, cm_error *err);
bool cm_rows_use_codes(cm_rows *rows, size_t column, cm_error *err);
bool cm_rows_use_times(cm_rows *rows, size_t column, cm_error *err);

/* How many of the columns in use are among the first `column_count`. */
static inline size_t cm_rows_used_below(const cm_rows *rows, size_t column_count)
{
    size_t count = rows->used_count;
    while (count && rows->used[count - 1] >= column_count)
        count--;
    return count;
}

/* Some rows of a batch, ascending. */
typedef struct {
    size_t count;
    uint16_t rows[CM_BATCH_ROWS];
} cm_picks;

/* Moves the picked items of an array to its front. */
#define CM_PICK(items, picks)                                             \
    for (size_t picked = 0, all = (picks)->count; picked < all; picked++) \
    (items)[picked] = (items)[(picks)->rows[picked]]

void cm_rows_pick(cm_rows *rows, const cm_picks *picks);

/* Closes the gaps that the rows not to `keep` leave. */
void cm_rows_keep(cm_rows *rows, const bool *keep);

void cm_rows_free(cm_rows *rows);

/* A padded text of no bytes. */
cm_text cm_empty_cell(void);

/* Takes a batch. False, with the error set, ends the slice. */
typedef struct {
    bool (*take)(void *context, cm_rows *rows, cm_error *err);
    void *context;
} cm_row_sink;
