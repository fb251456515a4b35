/* From the ids that records bear, which depend on who read what first, to ids that depend on the
 * names alone. */
#pragma once

#include "base/dictionary.h"

/* Zeroed is empty. */
typedef struct {
    size_t count;
    cm_text *names; /* distinct, in bytewise order; the bytes are borrowed */
    uint32_t *ids;  /* by the id in records: the index in `names` */
} cm_numbering;

/* Gives a name the one under which it is counted. The result must outlive the numbering. */
typedef struct {
    cm_text (*rename)(void *context, cm_text name);
    void *context;
} cm_renamer;

/* A zeroed renamer changes nothing. Release the numbering with cm_numbering_free, also after a failure. */
bool cm_numbering_init(cm_numbering *numbering, const cm_dictionary *dictionary, cm_renamer renamer,
                       cm_error *err);
void cm_numbering_free(cm_numbering *numbering);

/* The index of a name in `names`, or CM_NO_ID. */
uint32_t cm_numbering_find(const cm_numbering *numbering, cm_text name);
