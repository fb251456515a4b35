#include "files/names.h"

static bool is(cm_text name, const char *other)
{
    return cm_text_equal(name, cm_text_of(other));
}

bool cm_name_is_passed_over(cm_text name)
{
    static const char *const prefixes[] = {".", "~$", "_started_", "_committed_"};
    static const char *const names[] = {"_SUCCESS", "_metadata", "_common_metadata", "_temporary",
                                        "__MACOSX", "Thumbs.db", "desktop.ini"};
    for (size_t i = 0; i < CM_COUNT_OF(prefixes); i++)
        if (cm_text_starts_with(name, prefixes[i]))
            return true;
    for (size_t i = 0; i < CM_COUNT_OF(names); i++)
        if (is(name, names[i]))
            return true;
    return false;
}

bool cm_name_is_partition(cm_text name)
{
    return name.length && name.bytes[0] != '=' && memchr(name.bytes, '=', name.length);
}

const char *cm_table_shown_by(cm_text folder, cm_text file)
{
    static const char iceberg[] = ".metadata.json";
    if (is(folder, "_delta_log"))
        return "a Delta table";
    if (is(folder, ".hoodie"))
        return "a Hudi table";
    if (is(folder, "metadata") && memmem(file.bytes, file.length, iceberg, strlen(iceberg)))
        return "an Iceberg table";
    return NULL;
}
