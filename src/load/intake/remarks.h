/* Rows that the user will hear of, such as those that --on-error skip leaves out. While a slice is read,
 * neither its first line nor its right to exist is known, so they wait until it is committed. */
#pragma once

#include "exchange/sort.h"
#include "formats/files.h"
#include "log/census.h"

typedef struct {
    cm_spool waiting; /* as in `sort`, but with lines that count from the slice's start */
    cm_sort sort;     /* from a position to a cm_rejection with its reason */
} cm_remarks;

/* Release it with cm_remarks_free, which also accepts a zeroed one. */
cm_remarks cm_remarks_new(cm_workspace space);
void cm_remarks_free(cm_remarks *remarks);

/* `reason` is no longer than the message of a cm_error. */
bool cm_remarks_add(cm_remarks *remarks, cm_position position, uint64_t line_in_slice, const char *reason,
                    cm_error *err);
void cm_remarks_forget(cm_remarks *remarks);
bool cm_remarks_commit(cm_remarks *remarks, uint64_t first_line, cm_error *err);

/* Collective: gives rank 0 a cm_rejection for each, in input order. The caller frees the spool. */
bool cm_remarks_finish(cm_remarks *remarks, cm_spool *list, cm_error *err);

/* "FILE, line N: REASON" for the first of such a list, in the message of `text`. False if it is empty. */
bool cm_remarks_first(const cm_spool *list, const cm_files *files, cm_error *text, cm_error *err);
