/* Two bytes choose the cuts. The rest goes into a file of JSON Lines: as lines, or inside an object. */
#include "fuzz.h"

#define EVENT "{\"case\":1,\"activity\":\"a\",\"at\":{\"time\":0}"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 2)
        return 0;
    cm_error err = {0};
    cm_buffer file = {0};
    const bool inside = data[0] & 1;
    cm_buffer_print(&file, &err, EVENT "}\n" EVENT "}\n%s", inside ? EVENT ",\"x\":" : "");
    const reading_plan plan = {.first_cut = file.length + data[0] / 2, .chunk = data[1]};
    cm_buffer_append(&file, data + 2, size - 2, &err);
    cm_buffer_print(&file, &err, "%s", inside ? "}\n" : "");
    require_same_reading(cm_buffer_text(&file), NULL, plan);
    cm_buffer_free(&file);
    return 0;
}
