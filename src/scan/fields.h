/* Reads a batch of rows, column by column, as the fields of events. It only notices that some row is not
 * plainly good: scan/screen.h says which and why. */
#pragma once

#include "formats/columns/layout.h"
#include "time/column.h"

typedef struct {
    cm_time_column *parser; /* NULL unless the file has such a column as text */
    cm_time values[CM_BATCH_ROWS];
    uint8_t verdicts[CM_BATCH_ROWS]; /* cm_time_verdict */
} cm_parsed_times;

/* Texts that are put together from several cells. */
typedef struct {
    cm_buffer bytes;
    cm_text texts[CM_BATCH_ROWS];
} cm_joined_field;

/* Texts are padded, and valid as long as the batch's. Zeroed is ready for cm_fields_enter. */
typedef struct {
    const cm_layout *layout;
    const cm_text *cases, *activities, *resources, *transitions, *instances;
    const cm_time *starts, *ends;
    size_t no_start;              /* rows with an end alone */
    cm_sum orders[CM_BATCH_ROWS]; /* only if the file has such a column */

    cm_parsed_times start, end;
    cm_joined_field case_keys, activity_keys;
    cm_text blanks[CM_BATCH_ROWS];
} cm_fields;

/* Prepares for a file, and puts the columns of its roles in use. Borrows the layout. */
bool cm_fields_enter(cm_fields *fields, const cm_layout *layout, const cm_time_rules *rules, cm_rows *rows,
                     cm_error *err);

/* *plain tells whether every row is good, provided that its names are UTF-8. */
bool cm_fields_read(cm_fields *fields, const cm_rows *rows, bool *plain, cm_error *err);

/* Does for the fields what cm_rows_pick does for their rows. */
void cm_fields_pick(cm_fields *fields, const cm_picks *picks);

void cm_fields_free(cm_fields *fields);
