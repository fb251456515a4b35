#include "formats/columns/find.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/nearest.h"

cm_listing cm_header_listing(const cm_header *header)
{
    cm_listing list = {"no columns"};
    size_t used = 0, column = 0;
    for (; column < header->count && used + 2 * sizeof(cm_shown) < sizeof list.text; column++)
        used += (size_t)snprintf(list.text + used, sizeof list.text - used, "%s%s", column ? ", " : "",
                                 cm_show(cm_header_name(header, column)).text);
    if (column < header->count)
        snprintf(list.text + used, sizeof list.text - used, " and %zu more", header->count - column);
    return list;
}

void cm_candidates_offer(cm_candidates *best, size_t column, unsigned fit)
{
    if (fit > best->fit)
        *best = (cm_candidates){(uint32_t)column, CM_NO_COLUMN, fit};
    else if (fit && fit == best->fit && best->second == CM_NO_COLUMN)
        best->second = (uint32_t)column;
}

cm_candidates cm_columns_named(const cm_header *header, size_t count, const char *name)
{
    cm_candidates best = CM_NO_CANDIDATES;
    cm_text asked = cm_text_of(name);
    for (size_t column = 0; column < count; column++) {
        cm_text own = cm_header_name(header, column);
        if (cm_text_same_name(own, asked))
            cm_candidates_offer(&best, column, cm_text_equal(own, asked) ? 2 : 1);
    }
    return best;
}

static bool fail_for_absent(const cm_header *header, const char *name, const char *option, const char *path,
                            cm_error *err)
{
    cm_nearest nearest = {.typed = cm_text_of(name)};
    for (size_t column = 0; column < header->count; column++)
        cm_nearest_offer(&nearest, cm_header_name(header, column));
    const bool is_near = nearest.name.bytes != NULL;
    return cm_fail(err, "%s has no column %s%s%s%s; give %s a name or a position from its header: %s", path,
                   cm_show(nearest.typed).text, is_near ? " (did you mean " : "",
                   is_near ? cm_show(nearest.name).text : "", is_near ? "?)" : "", option,
                   cm_header_listing(header).text);
}

bool cm_column_find(const cm_header *header, const char *name, const char *option, const char *path,
                    uint32_t *column, cm_error *err)
{
    cm_candidates named = cm_columns_named(header, header->count, name);
    if (named.second != CM_NO_COLUMN)
        return cm_fail(err,
                       "%s: columns %u and %u are both named %s; give %s the position of the one you mean",
                       path, named.first + 1, named.second + 1, cm_show(cm_text_of(name)).text, option);
    char *rest;
    unsigned long position = strtoul(name, &rest, 10);
    if (named.fit)
        *column = named.first;
    else if (isdigit((unsigned char)name[0]) && !*rest && position >= 1 && position <= header->count)
        *column = (uint32_t)position - 1;
    else
        return fail_for_absent(header, name, option, path, err);
    return true;
}
