/* What the names of files and folders say, on disk and in archives alike. */
#pragma once

#include "base/text.h"

/* Whether a name is hidden, or one that Spark, macOS or an office program leaves beside the data. */
bool cm_name_is_passed_over(cm_text name);

/* Whether a folder's name is KEY=VALUE. */
bool cm_name_is_partition(cm_text name);

/* "a Delta table" or the like, if a folder of this name, with a file of that name in it, shows the folder
 * above to be one. Otherwise NULL. */
const char *cm_table_shown_by(cm_text folder, cm_text file);

#define CM_LAKE_TABLE                                                                                    \
    "%s is %s, whose folder also holds the rows that were deleted or replaced; export the current ones " \
    "with Spark or DuckDB, as Parquet or CSV"
