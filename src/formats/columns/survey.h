/* Looks at every file's header before any row is read, so that a wrong column is refused at once and the job
 * knows what its records must carry. */
#pragma once

#include <jansson.h>

#include "base/dictionary.h"
#include "formats/columns/layout.h"
#include "formats/files.h"

/* The same on every rank. Zeroed is empty. */
typedef struct {
    bool has[CM_ROLE_COUNT]; /* some file has a column for the role */
    bool traced;
    bool converted; /* some file is a log that casemill has converted */
    /* The distinct ways in which files are read: their format and columns, in input order. */
    json_t *readings;
    /* For a job that needs further columns: the distinct lists of them (see formats/columns/further.h). */
    cm_dictionary further;

    cm_buffer catalog_notes; /* for explore; see formats/columns/catalog.h */
} cm_survey;

/* Collective. Tells the observer each reading. `wanted` is as in cm_source_open. Release the result with
 * cm_survey_free, also after a failure. */
bool cm_survey_files(const cm_team *team, const cm_files *files, const cm_options *options,
                     const cm_words *wanted, const cm_observer *observer, cm_survey *survey, cm_error *err);
void cm_survey_free(cm_survey *survey);
