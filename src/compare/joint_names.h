/* One numbering for the names of two logs. */
#pragma once

#include "base/error.h"
#include "base/text.h"

typedef enum { CM_OLD, CM_NEW, CM_SIDES } cm_diff_side;

/* Distinct and in bytewise order. A view. */
typedef struct {
    const cm_text *names;
    size_t count;
} cm_name_list;

/* Zeroed is empty. */
typedef struct {
    cm_text *names; /* distinct and in bytewise order; the bytes are borrowed */
    size_t count;
    uint32_t *ids[CM_SIDES]; /* by a log's own id: the index in `names` */
} cm_joint_names;

/* Release it with cm_joint_names_free, also after a failure. */
bool cm_joint_names_init(cm_joint_names *joint, cm_name_list old, cm_name_list new, cm_error *err);
void cm_joint_names_free(cm_joint_names *joint);
