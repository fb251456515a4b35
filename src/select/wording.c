#include "select/wording.h"

#include <stdio.h>

#include "base/nearest.h"

#define EXAMPLES 4
#define ELLIPSIS " ..."

void cm_removal_name(cm_removal *removal, const char *option, const char *value)
{
    char piece[sizeof(cm_shown) + 32];
    size_t used = strlen(removal->what), room = sizeof removal->what - sizeof ELLIPSIS;
    if (used >= strlen(ELLIPSIS) && strcmp(removal->what + used - strlen(ELLIPSIS), ELLIPSIS) == 0)
        return;
    snprintf(piece, sizeof piece, "%s%s%s%s", used && option ? " " : "", option ? option : "",
             value ? " " : "", value ? cm_show(cm_text_of(value)).text : "");
    strcpy(removal->what + used, used + strlen(piece) <= room ? piece : ELLIPSIS);
}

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
