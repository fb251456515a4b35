#include "formats/columns/fit.h"

#include "formats/columns/column_names.h"
#include "formats/columns/columns.h"

static size_t count_named(const cm_header *header, const cm_words *names)
{
    size_t count = 0;
    for (size_t i = 0; i < names->count; i++)
        count += cm_columns_named(header, header->count, names->items[i]).fit > 0;
    return count;
}

static bool has_a_role(const cm_header *header, const cm_options *options)
{
    for (size_t column = 0; column + header->key_count < header->count; column++) {
        cm_name_reading name = cm_name_read(cm_header_name(header, column));
        if (name.match >= CM_MATCH_USUAL && name.meaning <= CM_MEANS_END)
            return true;
    }
    return count_named(header, &options->case_columns) || count_named(header, &options->activity_columns) ||
           count_named(header, &options->time_columns);
}

static bool is_log(const cm_header *header, const cm_options *options, bool untimed)
{
    cm_columns columns;
    return cm_columns_resolve(header, header->count, options, "", untimed, &columns, &(cm_error){0});
}

cm_fit cm_header_fit(const cm_header *header, const cm_options *options, bool untimed)
{
    cm_fit least = header->count > header->key_count + 1 ? CM_FITS_AS_TABLE : CM_FITS_NOT;
    const cm_words *keys = &options->table_keys;
    if (keys->count && count_named(header, keys) < keys->count)
        return least;
    if (keys->count) /* the log itself has the key too, and may lie beside its table */
        return is_log(header, &(cm_options){0}, untimed) ? CM_FITS_PARTLY : CM_FITS;
    if (is_log(header, options, untimed))
        return CM_FITS;
    return least && has_a_role(header, options) ? CM_FITS_PARTLY : least;
}
