#include "options/bands.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/decimal.h"
#include "base/memory.h"
#include "options/words.h"

char *cm_band_name(cm_text from, cm_text to, cm_error *err)
{
    if (!from.length)
        return cm_format(err, "<%.*s", (int)to.length, to.bytes);
    if (!to.length)
        return cm_format(err, ">=%.*s", (int)from.length, from.bytes);
    return cm_format(err, "%.*s..%.*s", (int)from.length, from.bytes, (int)to.length, to.bytes);
}

static bool add_name(cm_bands *bands, cm_text from, cm_text to, cm_error *err)
{
    char *name = cm_band_name(from, to, err);
    bool added = name && cm_words_add(&bands->names, name, err);
    free(name);
    return added;
}

static bool add_limit(cm_bands *bands, cm_text limit, cm_error *err)
{
    /* 1,050 is one number with a separator, and not two. */
    const bool is_group =
        limit.length == 3 && limit.bytes[0] == '0' && isdigit((unsigned char)limit.bytes[1]);
    cm_sum *number = &bands->limits[bands->limit_count++];
    if (is_group || !cm_decimal_rank(limit, number) || (number > bands->limits && *number <= number[-1]))
        return cm_fail_usage(err,
                             "--bands takes ascending numbers with no thousands separator, such as "
                             "5000,25000 or 0.5,2, not %s",
                             cm_show(cm_text_of(bands->written)).text);
    return true;
}

bool cm_bands_parse(cm_bands *bands, const char *written, cm_error *err)
{
    bands->written = cm_format(err, "%s", written);
    bands->limits = cm_allocate(strlen(written), sizeof *bands->limits, err);
    cm_text from = cm_text_of("");
    for (const char *rest = written; rest && cm_ok(err);) {
        const size_t length = strcspn(rest, ",");
        const cm_text to = cm_text_trim((cm_text){rest, length});
        if (add_limit(bands, to, err))
            add_name(bands, from, to, err);
        from = to;
        rest = rest[length] ? rest + length + 1 : NULL;
    }
    return cm_ok(err) && add_name(bands, from, cm_text_of(""), err);
}

void cm_bands_free(cm_bands *bands)
{
    free(bands->written);
    free(bands->limits);
    cm_words_free(&bands->names);
    *bands = (cm_bands){0};
}
