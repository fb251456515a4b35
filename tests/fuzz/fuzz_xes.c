/* Two bytes choose the cuts. The rest goes inside an event of a XES file: early, or after the search for keys
 * has ended. */
#include "fuzz.h"

#define EVENT \
    "<event><string key=\"concept:name\" value=\"a\"/><date key=\"time:timestamp\" value=\"2024-01-20\"/>"
#define BEYOND_SURVEY (256 * 1024)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 2)
        return 0;
    cm_error err = {0};
    cm_buffer file = {0};
    cm_buffer_print(&file, &err, "<log><trace>" EVENT "</event></trace>%*s<trace>" EVENT,
                    data[0] % 32 ? 0 : BEYOND_SURVEY, "");
    reading_plan plan = {.first_cut = file.length + data[0], .chunk = data[1]};
    cm_buffer_append(&file, data + 2, size - 2, &err);
    cm_buffer_print(&file, &err, "</event></trace></log>");
    require_same_reading(cm_buffer_text(&file), NULL, plan);
    cm_buffer_free(&file);
    return 0;
}
