/* The files of a log, as all ranks know them. */
#pragma once

#include "exchange/team.h"
#include "formats/inputs.h"

/* Zeroed is empty. */
typedef struct {
    cm_words paths;
    cm_input_facts *facts;
    uint64_t size;                        /* on disk, of all together */
    const struct cm_added_columns *added; /* by joins, or NULL; borrowed */
} cm_files;

/* Collective: rank 0 unfolds the folders, and the ranks share the examining. Release the result with
 * cm_files_free, also after a failure. */
bool cm_files_find(const cm_team *team, const cm_words *arguments, const cm_options *options, cm_files *files,
                   cm_error *err);
void cm_files_free(cm_files *files);

/* Collective, after reading. What was read of a file that changed meanwhile may be neither its old content
 * nor its new. */
bool cm_files_check_unchanged(const cm_team *team, const cm_files *files, cm_error *err);

static inline cm_input cm_files_input(const cm_files *files, size_t index)
{
    return (cm_input){files->paths.items[index], index, files->facts[index], files->added};
}

/* Whether rows reach their buckets in input order. They do not when ranks read whole files side by side. */
bool cm_files_arrive_in_order(const cm_files *files);
