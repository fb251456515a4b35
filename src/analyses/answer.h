/* What the analyses of one question leave behind. */
#pragma once

#include "analyses/findings.h"
#include "analyses/table.h"

#define CM_MOST_TABLES 32

/* Zeroed is empty. It must not move, and borrows the names of its log. */
typedef struct {
    cm_totals totals;
    cm_findings findings;
    cm_table tables[CM_MOST_TABLES];
    size_t table_count;
    cm_spool memberships; /* of this rank's cases, for `check`; see analyses/memberships.h */

    /* On rank 0 */
    json_t *sections;    /* an object of data for the page's views; see cm_report_render */
    cm_buffer headlines; /* whole lines for the closing summary */

    /* By the ids that blocks bear: those of the totals, which leave out the names that were not selected. */
    uint32_t *activity_ids, *resource_ids;
    cm_workspace space; /* for an analysis while it finishes, when the others are idle */
} cm_answer;

/* Not collective, but all ranks must add the same tables. The answer owns the table. A failure is
 * left in `err` for the next agreement. */
cm_table *cm_answer_add_table(cm_answer *answer, const cm_table_form *form, cm_error *err);

/* On rank 0: takes over a section, and fails if that is NULL. */
bool cm_answer_add_section(cm_answer *answer, const char *name, json_t *section, cm_error *err);

/* NULL if there is none. */
cm_table *cm_answer_table(cm_answer *answer, const char *name);

/* Adds to an object, for each table, the names of the types of its columns. */
void cm_answer_list_types(const cm_answer *answer, json_t *tables);

void cm_answer_free(cm_answer *answer);
