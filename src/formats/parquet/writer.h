/* One Parquet file that all ranks write. It holds their row groups in rank order, and each rank also writes
 * the part of the footer that describes its own. The bytes are the same at any rank count if the groups are.
 */
#pragma once

#include "files/shared_file.h"
#include "formats/parquet/encoder.h"

/* It holds strings, integers or timestamps, which are microseconds in UTC. Any cell may be null. */
typedef struct {
    cm_text name;
    cm_parquet_kind kind;
} cm_parquet_heading;

typedef struct {
    const cm_parquet_heading *headings;
    size_t column_count;
    cm_parquet_gathering *columns;
    uint32_t row; /* of the open group. The caller moves it on after each row */

    cm_shared_file file;
    cm_parquet_encoder encoder;
    cm_spool summaries;             /* for each group, its number of rows and then those of its chunks */
    uint64_t groups, rows, written; /* by this rank; the last in bytes */
} cm_parquet_writer;

/* Collective. The file is options->output, and the headings are borrowed. Always end with
 * cm_parquet_writer_close. */
bool cm_parquet_writer_open(cm_parquet_writer *writer, cm_workspace space, const cm_options *options,
                            const cm_parquet_heading *headings, size_t count, cm_error *err);

/* These set a cell of the current row, once at most. Other cells are null, and so is an empty text. */
bool cm_parquet_put_text(cm_parquet_writer *writer, size_t column, cm_text text, cm_error *err);
bool cm_parquet_put_number(cm_parquet_writer *writer, size_t column, int64_t number, cm_error *err);

/* Not collective. Does nothing if the group has no rows. */
bool cm_parquet_end_group(cm_parquet_writer *writer, cm_error *err);

/* Collective, as cm_shared_file_close. It ends the last group. Afterwards only `file.size` is of use. */
bool cm_parquet_writer_close(cm_parquet_writer *writer, const cm_observer *observer, cm_error *err);
