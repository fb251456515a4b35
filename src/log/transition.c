#include "log/transition.h"

#include "base/bits.h"

bool cm_transition_is_standard(cm_text name)
{
    static const char *const others[] = {"schedule",  "assign",   "reassign", "suspend",
                                         "resume",    "withdraw", "autoskip", "manualskip",
                                         "ate_abort", "pi_abort", "unknown"};
    for (size_t i = 0; i < CM_COUNT_OF(others); i++)
        if (cm_text_same_name(name, cm_text_of(others[i])))
            return true;
    return cm_transition_kind_of(name) != CM_KIND_OTHER;
}
