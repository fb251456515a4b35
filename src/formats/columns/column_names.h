/* What a column's header suggests that it holds. */
#pragma once

#include "base/text.h"

typedef enum {
    CM_MEANS_CASE,
    CM_MEANS_ACTIVITY,
    CM_MEANS_TIME,
    CM_MEANS_START,
    CM_MEANS_END,
    CM_MEANS_RESOURCE,
    CM_MEANS_LIFECYCLE,
    CM_MEANS_INSTANCE,
} cm_meaning;

typedef enum {
    CM_MATCH_NONE,
    CM_MATCH_LOOSE,    /* a vague word such as "Date", or a header that only ends in a usual one */
    CM_MATCH_USUAL,    /* the whole header, as tools write it */
    CM_MATCH_STANDARD, /* a key of the XES standard */
} cm_match;

typedef struct {
    cm_meaning meaning;
    cm_match match;
    bool has_blank;
    char plain[64]; /* the header in lower case, without blanks and punctuation; empty if it is too long */
} cm_name_reading;

cm_name_reading cm_name_read(cm_text name);

/* Whether two headers are like "Start Date" and "Start Time", in that order. */
bool cm_names_are_date_and_time(const cm_name_reading *date, const cm_name_reading *time);

/* Whether a header is one under which object-centric logs list the objects of an event. */
bool cm_name_is_of_objects(cm_text name);
