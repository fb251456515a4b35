/* Spells the footer of a file that is being written. file.c reads one. */
#pragma once

#include "formats/parquet/writer.h"

/* Collective, after the last group: adds this rank's part to the file's round. False if the ranks agreed on
 * an error. */
bool cm_parquet_add_footer(cm_parquet_writer *writer, cm_error *err);
