/* Which columns of a file play which part: as the options name them, or by the usual headers. */
#pragma once

#include "formats/columns/find.h"
#include "options/options.h"

typedef enum {
    CM_ROLE_CASE,
    CM_ROLE_ACTIVITY,
    CM_ROLE_TIME,
    CM_ROLE_END_TIME,
    CM_ROLE_RESOURCE,
    CM_ROLE_ORDER,
    CM_ROLE_LIFECYCLE,
    CM_ROLE_INSTANCE,
    CM_ROLE_SUSPENDED,
    CM_ROLE_COUNT
} cm_role;

#define CM_MAX_KEY_COLUMNS 16

typedef struct {
    uint32_t count; /* 0: no column plays this part */
    uint32_t columns[CM_MAX_KEY_COLUMNS];
    bool guessed;
    bool unsettled; /* after a failure: the user has to name its column */
} cm_role_columns;

/* A log that casemill has converted has a column casemill:order, and nothing in it is guessed. */
typedef enum { CM_NOT_EXPORTED, CM_EXPORTED_TABLE, CM_EXPORTED_XES } cm_exported;

/* Judges by the first `own_count` columns. */
cm_exported cm_header_exported(const cm_header *header, size_t own_count);

typedef struct {
    cm_role_columns roles[CM_ROLE_COUNT];
    cm_exported exported;
} cm_columns;

bool cm_columns_play(const cm_columns *columns, cm_role role, size_t column);

/* Gives every role its columns. Only the first `own_count` columns are the file's own and may be guessed;
 * joined ones follow. Case and activity are needed, and so is a time, unless --no-time or `time_optional`. A
 * failure leaves the other roles filled in. */
bool cm_columns_resolve(const cm_header *header, size_t own_count, const cm_options *options,
                        const char *path, bool time_optional, cm_columns *columns, cm_error *err);

/* The option that names a role's column, without its dashes: "case", "end-time"; the last two roles have
 * none. */
const char *cm_role_option(cm_role role);

/* Appends every COL that a job will look up in its log: those in the options, and `further`, which may be
 * NULL.
 */
bool cm_columns_wanted(const cm_options *options, const cm_words *further, cm_words *wanted, cm_error *err);

/* Whether a job uses even the columns that it does not name. */
static inline bool cm_columns_all_wanted(const cm_options *options)
{
    return cm_options_need_further_columns(options) && (options->keep.count == 0 || options->drivers);
}
