/* The files of a log, as all ranks know them. */
#pragma once

#include "casemill/casemill.h"
#include "exchange/workspace.h"
#include "formats/copies.h"
#include "formats/folder/pruning.h"

/* Zeroed is empty. */
typedef struct {
    cm_words paths;
    cm_input_facts *facts;
    cm_input_details *details;
    uint64_t size;                        /* on disk, of all together */
    uint64_t memory_held;                 /* the most of the budget that the reader of one of them holds */
    const struct cm_added_columns *added; /* by joins, or NULL; borrowed */
    cm_words notices;                     /* of what was left out; rank 0 has them all */
    cm_copies copies;
} cm_files;

/* Collective: rank 0 unfolds the folders and reads the pipes, and the ranks share the examining and the
 * archives. A reader may hold up to `space.memory`. Release the result with cm_files_free, also after a
 * failure. */
bool cm_files_find(cm_workspace space, const cm_words *arguments, const cm_options *options,
                   cm_partition_filter filter, cm_files *files, cm_error *err);
void cm_files_free(cm_files *files);

void cm_files_tell(const cm_files *files, const cm_observer *observer);

/* Collective, after reading. What was read of a file that changed meanwhile may be neither its old content
 * nor its new. */
bool cm_files_check_unchanged(const cm_team *team, const cm_files *files, cm_error *err);

static inline cm_input cm_files_input(const cm_files *files, size_t index)
{
    return (cm_input){files->paths.items[index], index, files->facts[index], files->added,
                      &files->details[index]};
}

/* Whether rows reach their buckets in input order. They do not when ranks read whole files side by side. */
bool cm_files_arrive_in_order(const cm_files *files);
