#include "select/wording.h"

#include <stdio.h>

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
