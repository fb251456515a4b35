/* Three bytes choose the kernel, the columns and the cuts. The rest is the rows of a CSV file. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 3)
        return 0;
    cm_buffer file = {0};
    cm_buffer_print(&file, &(cm_error){0}, "sep=,\ncase,activity,timestamp\n");
    cm_buffer_append(&file, data + 3, size - 3, &(cm_error){0});
    setenv("CASEMILL_KERNEL", cm_kernel_name(data[0] % 4 % 3), 1);
    require_same_reading(cm_buffer_text(&file), data[0] & 4 ? "quote=none" : NULL,
                         (reading_plan){.first_cut = data[1], .chunk = data[2], .unused = data[0] >> 5});
    cm_buffer_free(&file);
    return 0;
}
