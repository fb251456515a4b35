#include "report/report.h"

#include "report/data.h"

/* Where page/index.html takes the data. */
#define DATA_MARK "@casemill-data@"

/* page.cmake assembles the file that CM_PAGE_FILE names. Without the libraries it is empty. */
__asm__(".pushsection .rodata\n"
        ".globl cm_blank_page\n" /* link-time optimisation may move its users to another object */
        ".hidden cm_blank_page\n"
        "cm_blank_page:\n"
        ".incbin \"" CM_PAGE_FILE "\"\n"
        ".byte 0\n"
        ".popsection\n");
extern const char cm_blank_page[] __attribute__((visibility("hidden")));

bool cm_report_available(void)
{
    return cm_blank_page[0] != '\0';
}

cm_text cm_report_blank(void)
{
    return cm_text_of(cm_report_available() ? cm_blank_page : CM_REPORT_UNAVAILABLE);
}

void cm_report_data(cm_page_json *json, const cm_findings *findings, json_t *sections)
{
    cm_page_overview(json, findings);
    cm_page_settings(json, findings);
    cm_page_process(json, findings->totals);
    cm_page_people(json, findings->totals);
    cm_page_key(json, "sections");
    cm_page_value(json, sections ? json_incref(sections) : json_object());
}

bool cm_report_render(const cm_findings *findings, json_t *sections, cm_buffer *page, cm_error *err)
{
    const char *mark = strstr(cm_blank_page, DATA_MARK);
    if (!mark)
        return cm_fail(err, CM_REPORT_UNAVAILABLE);
    /* Room for a large log at once: pages that are never touched cost nothing, and copying does. */
    if (!cm_buffer_reserve(page, 4 * CM_MIB, err) ||
        !cm_buffer_append(page, cm_blank_page, (size_t)(mark - cm_blank_page), err))
        return false;

    cm_page_json json = {.page = page, .err = err};
    cm_page_open(&json, '{');
    cm_report_data(&json, findings, sections);
    cm_page_close(&json, '}');

    const char *rest = mark + strlen(DATA_MARK);
    return cm_ok(err) && cm_buffer_append(page, rest, strlen(rest), err);
}

bool cm_report_add_section(json_t *sections, const char *name, json_t *section, cm_error *err)
{
    return json_object_set_new(sections, name, section) == 0 ||
           cm_fail(err, "out of memory while writing the report");
}
