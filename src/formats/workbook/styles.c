#include "formats/workbook/styles.h"

#include "base/dictionary.h"
#include "formats/workbook/dates.h"

/* Excel has at most 65,490 styles, but other programs write one for each cell. */
#define MOST_STYLES (8 * CM_MIB)
#define MOST_FORMATS (128 * CM_KIB)

typedef struct {
    cm_part *part;
    enum { ELSEWHERE, IN_FORMATS, IN_STYLES } section;
    cm_dictionary formats; /* the numbers of the workbook's own */
    cm_buffer shows;       /* for each of those */
    cm_buffer *styles;
} reader;

static void add_format(reader *r, const char **attributes)
{
    const uint32_t number = (uint32_t)cm_part_number(cm_text_of(cm_part_attribute(attributes, "numFmtId")),
                                                     UINT32_MAX, UINT32_MAX);
    const char shows = (char)cm_shows_of_code(cm_part_attribute(attributes, "formatCode"));
    if (cm_dictionary_add(&r->formats, (cm_text){(const char *)&number, sizeof number}, r->part->err) ==
        r->shows.length)
        cm_buffer_append(&r->shows, &shows, 1, r->part->err);
}

static void add_style(reader *r, const char **attributes)
{
    const uint32_t number =
        (uint32_t)cm_part_number(cm_text_of(cm_part_attribute(attributes, "numFmtId")), UINT32_MAX, 0);
    const uint32_t own = cm_dictionary_find(&r->formats, (cm_text){(const char *)&number, sizeof number});
    const char builtin = (char)cm_shows_of_builtin(number);
    cm_buffer_append(r->styles, own == CM_NO_ID ? &builtin : &r->shows.bytes[own], 1, r->part->err);
}

static void on_start(void *context, const char *name, const char **attributes)
{
    reader *r = context;
    if (r->part->depth == 2)
        r->section = strcmp(name, "numFmts") == 0   ? IN_FORMATS
                     : strcmp(name, "cellXfs") == 0 ? IN_STYLES
                                                    : ELSEWHERE;
    else if (r->section == IN_FORMATS && strcmp(name, "numFmt") == 0)
        add_format(r, attributes);
    else if (r->section == IN_STYLES && strcmp(name, "xf") == 0)
        add_style(r, attributes);
    if (r->styles->length > MOST_STYLES || r->formats.count > MOST_FORMATS)
        cm_part_fail(r->part, "it has more than the limit of 8,388,608 styles or 131,072 number formats");
}

bool cm_styles_read(cm_part *part, cm_buffer *styles, cm_error *err)
{
    reader r = {.part = part, .styles = styles};
    if (cm_part_begin(part, 0, cm_text_of(""), (cm_part_handlers){on_start, NULL, &r}, err))
        cm_part_finish(part, err);
    cm_dictionary_free(&r.formats);
    cm_buffer_free(&r.shows);
    return cm_ok(err);
}
