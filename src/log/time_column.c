#include "log/time_column.h"

#include <stdlib.h>

#include "base/memory.h"

struct cm_time_column {
    cm_time_rules rules;
};

cm_time_column *cm_time_column_new(const cm_time_rules *rules, cm_kernel kernel, cm_error *err)
{
    (void)kernel;
    cm_time_column *column = cm_allocate(1, sizeof *column, err);
    if (column)
        column->rules = *rules;
    return column;
}

void cm_time_column_free(cm_time_column *column)
{
    free(column);
}

bool cm_time_column_parse(cm_time_column *column, const cm_text *cells, const cm_text *clocks, size_t count,
                          cm_time *times, uint8_t *verdicts)
{
    bool all_ok = true;
    for (size_t i = 0; i < count; i++) {
        verdicts[i] = (uint8_t)(clocks ? cm_time_parse_split(&column->rules, cells[i], clocks[i], &times[i])
                                       : cm_time_parse(&column->rules, cells[i], &times[i]));
        all_ok &= verdicts[i] == CM_TIME_OK;
    }
    return all_ok;
}
