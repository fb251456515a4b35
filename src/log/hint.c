#include "log/hint.h"

#include "base/nearest.h"

#include <stdio.h>

#define EXAMPLES 4

cm_hint cm_hint_at(cm_text name, const cm_numbering *known)
{
    cm_hint hint = {""};
    cm_nearest nearest = {.typed = name};
    for (size_t i = 0; i < known->count; i++)
        cm_nearest_offer(&nearest, known->names[i]);
    if (nearest.name.bytes) {
        snprintf(hint.text, sizeof hint.text, "; did you mean %s?", cm_show(nearest.name).text);
        return hint;
    }
    size_t used = 0;
    for (size_t i = 0; i < CM_MIN(known->count, EXAMPLES); i++)
        used += (size_t)snprintf(hint.text + used, sizeof hint.text - used, "%s%s", i ? ", " : "; it has ",
                                 cm_show(known->names[i]).text);
    if (known->count > EXAMPLES)
        snprintf(hint.text + used, sizeof hint.text - used, " and others");
    return hint;
}

bool cm_find_activity(const cm_numbering *activities, const char *option, cm_text name, uint32_t *activity,
                      cm_error *err)
{
    *activity = cm_numbering_find(activities, name);
    return *activity != CM_NO_ID || cm_fail(err, "%s: the log has no activity %s%s", option,
                                            cm_show(name).text, cm_hint_at(name, activities).text);
}
