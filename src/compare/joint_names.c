#include "compare/joint_names.h"

#include <stdlib.h>

#include "base/memory.h"

bool cm_joint_names_init(cm_joint_names *joint, cm_name_list old, cm_name_list new, cm_error *err)
{
    *joint = (cm_joint_names){.names = cm_allocate(old.count + new.count, sizeof *joint->names, err),
                              .ids = {cm_allocate(old.count, sizeof(uint32_t), err),
                                      cm_allocate(new.count, sizeof(uint32_t), err)}};
    if (!joint->names || !joint->ids[CM_OLD] || !joint->ids[CM_NEW])
        return false;
    for (size_t i = 0, j = 0; i < old.count || j < new.count; joint->count++) {
        int order = i == old.count ? 1 : j == new.count ? -1 : cm_text_compare(old.names[i], new.names[j]);
        joint->names[joint->count] = order <= 0 ? old.names[i] : new.names[j];
        if (order <= 0)
            joint->ids[CM_OLD][i++] = (uint32_t)joint->count;
        if (order >= 0)
            joint->ids[CM_NEW][j++] = (uint32_t)joint->count;
    }
    return true;
}

void cm_joint_names_free(cm_joint_names *joint)
{
    free(joint->names);
    free(joint->ids[CM_OLD]);
    free(joint->ids[CM_NEW]);
    *joint = (cm_joint_names){0};
}
