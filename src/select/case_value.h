/* The value that a case has in a column: the first of its events' that is not empty. */
#pragma once

#include "load/cases/numbering.h"
#include "load/intake/intake.h"

/* Set the first two members, and zero the rest. */
typedef struct {
    const char *column, *option;

    uint32_t index; /* in the file being read */
    cm_text stand_in;
    cm_buffer value; /* of the open case */
} cm_case_value;

/* It takes the details' payload. */
cm_annotator cm_case_value_annotator(cm_case_value *value);

bool cm_case_value_watch(cm_case_value *value, const cm_case *stretch, const cm_vocabulary *vocabulary,
                         cm_error *err);

static inline void cm_case_value_free(cm_case_value *value)
{
    cm_buffer_free(&value->value);
}
