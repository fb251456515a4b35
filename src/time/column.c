#include "time/column.h"

#include <stdlib.h>

#include "base/memory.h"
#include "time/kernel.h"

/* Learning costs a few times what the general parser does. Each value that the kernel leaves earns one
 * credit, so that a column with no steady layout spends little on it. */
#define LESSON_COST 64
#define FIRST_CREDIT (CM_LAYOUTS * LESSON_COST)

struct cm_time_column {
    cm_time_tables tables;
    cm_time_rules rules;
    cm_time_kernel *kernel;
    size_t lessons, credit;
    size_t general_count;
};

static void fill_months(cm_time_tables *tables)
{
    for (int row = 0; row < CM_TABLE_YEARS; row++)
        for (cm_date first = {CM_TABLE_FIRST_YEAR + row, 1, 1}; first.month <= 12; first.month++)
            tables->months[row * CM_MONTH_SLOTS + first.month] =
                (int32_t)cm_days_of_date(first) * CM_DAY_SLOTS + cm_month_length(first.year, first.month);
}

cm_time_column *cm_time_column_new(const cm_time_rules *rules, cm_kernel kernel, cm_error *err)
{
    cm_time_column *column = cm_allocate(1, sizeof *column, err);
    if (!column)
        return NULL;
    column->rules = *rules;
    column->credit = (size_t)FIRST_CREDIT;
    column->tables.zone = rules->zone;
    fill_months(&column->tables);
    column->kernel = cm_time_kernel_portable;
#if CM_HAVE_X86_KERNELS
    if (kernel >= CM_KERNEL_AVX2)
        column->kernel = cm_time_kernel_avx2;
#else
    (void)kernel;
#endif
    return column;
}

void cm_time_column_free(cm_time_column *column)
{
    free(column);
}

static void learn(cm_time_column *column, const cm_time_batch *batch, size_t i)
{
    if (++column->credit < LESSON_COST)
        return;
    column->credit -= LESSON_COST;
    cm_time_tables *tables = &column->tables;
    cm_time_layout layout;
    if (!cm_time_layout_learn(&layout, &column->rules, batch->cells[i],
                              batch->clocks ? &batch->clocks[i] : NULL))
        return;
    /* A value that is only out of range must not push other layouts out. */
    const cm_time_layout *known = &tables->layouts[tables->layout_of_shape[batch->shape]];
    if (memcmp(known->lowest, layout.lowest, CM_TIME_WINDOW) == 0)
        return;
    size_t oldest = column->lessons++ % CM_LAYOUTS;
    tables->layouts[oldest] = layout;
    tables->layout_of_shape[batch->shape] = (uint8_t)oldest;
}

bool cm_time_column_parse(cm_time_column *column, const cm_text *cells, const cm_text *clocks, size_t count,
                          cm_time *times, uint8_t *verdicts)
{
    if (count == 0)
        return true;
    memset(verdicts, CM_TIME_OK, count);
    cm_time_batch batch = {cells, clocks, count, times, verdicts, .all_ok = true};
    for (size_t i = 0; (i = column->kernel(&column->tables, &batch, i)) < count; i++) {
        cm_time_verdict verdict = clocks ? cm_time_parse_split(&column->rules, cells[i], clocks[i], &times[i])
                                         : cm_time_parse(&column->rules, cells[i], &times[i]);
        verdicts[i] = (uint8_t)verdict;
        batch.all_ok &= verdict == CM_TIME_OK;
        column->general_count++;
        if (verdict < CM_TIME_OTHER_ORDER)
            learn(column, &batch, i);
    }
    return batch.all_ok;
}

size_t cm_time_column_general_count(const cm_time_column *column)
{
    return column->general_count;
}
