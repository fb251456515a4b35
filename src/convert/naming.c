#include "convert/naming.h"

#include "formats/table.h"
#include "log/exported.h"

#define PREFIX "original:"

static bool is_among(cm_text name, const char *const *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (cm_text_same_name(name, cm_text_of(list[i])))
            return true;
    return false;
}

static bool is_reserved(cm_text name, cm_input_format format)
{
    static const char *const everywhere[] = {"case",          "activity",         "start", "end", "resource",
                                             CM_EXPORT_ORDER, CM_EXPORT_SUSPENDED};
    static const char *const in_xes[] = {"case:concept:name", "concept:name", "time:timestamp",
                                         "org:resource", CM_EXPORT_XES_START};
    return is_among(name, everywhere, CM_COUNT_OF(everywhere)) ||
           (cm_formats[format].traces && is_among(name, in_xes, CM_COUNT_OF(in_xes)));
}

static bool is_taken(cm_text name, const cm_dictionary *originals, const cm_dictionary *names)
{
    return cm_dictionary_find(originals, name) != CM_NO_ID || cm_dictionary_find(names, name) != CM_NO_ID;
}

/* If the prefix does not do, the column's position follows. */
static void add_prefixed(cm_text name, const cm_dictionary *originals, cm_dictionary *names, cm_error *err)
{
    cm_buffer other = {0};
    bool fine =
        cm_buffer_print(&other, err, PREFIX) && cm_buffer_append(&other, name.bytes, name.length, err);
    while (fine && is_taken(cm_buffer_text(&other), originals, names))
        fine = cm_buffer_print(&other, err, " (%zu)", CM_EXPORT_FURTHER + names->count + 1);
    if (fine)
        cm_dictionary_add(names, cm_buffer_text(&other), err);
    cm_buffer_free(&other);
}

bool cm_name_columns(const cm_schema *schema, const uint32_t *chosen, size_t count, cm_input_format format,
                     cm_dictionary *names, cm_error *err)
{
    cm_dictionary originals = {0};
    for (size_t i = 0; i < count && cm_ok(err); i++)
        cm_dictionary_add(&originals, cm_buffer_text(&schema->columns[chosen[i]].name), err);
    for (size_t i = 0; i < count && cm_ok(err); i++) {
        cm_text name = cm_buffer_text(&schema->columns[chosen[i]].name);
        if ((is_reserved(name, format) && chosen[i] != schema->suspensions) ||
            cm_dictionary_find(names, name) != CM_NO_ID)
            add_prefixed(name, &originals, names, err);
        else
            cm_dictionary_add(names, name, err);
    }
    cm_dictionary_free(&originals);
    return cm_ok(err);
}
