/* The fast path for a column of times: it learns their layout from a value that cm_time_parse has read. */
#pragma once

#include "base/cpu.h"
#include "time/parse.h"

typedef struct cm_time_column cm_time_column;

/* Copies `rules`, whose members must outlive it. Release it with cm_time_column_free. */
cm_time_column *cm_time_column_new(const cm_time_rules *rules, cm_kernel kernel, cm_error *err);
void cm_time_column_free(cm_time_column *column);

/* Gives each padded cell the time and the cm_time_verdict that cm_time_parse would, or cm_time_parse_split if
 * `clocks` is not NULL. Returns true if every verdict is CM_TIME_OK. Where a verdict sets no time, the time
 * is arbitrary. A column is given clocks always or never. */
bool cm_time_column_parse(cm_time_column *column, const cm_text *cells, const cm_text *clocks, size_t count,
                          cm_time *times, uint8_t *verdicts);

/* For tests: how many values so far have needed the general parser. */
size_t cm_time_column_general_count(const cm_time_column *column);
