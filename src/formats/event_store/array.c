/* What needs nothing of HDF5. */
#include "formats/event_store/array.h"

#include "base/cpu.h"

bool cm_array_check_count(const cm_array *array, uint64_t least, uint64_t most, cm_error *err)
{
    return (array->count >= least && array->count <= most) ||
           cm_array_file_damaged(array->file, array->name, "has the wrong length", err);
}

/* Returns the greatest. */
CM_CLONED static uint64_t narrow(const int64_t *numbers, size_t count, uint32_t *restrict codes)
{
    uint64_t greatest = 0;
    for (size_t i = 0; i < count; i++) {
        greatest = CM_MAX(greatest, (uint64_t)numbers[i]);
        codes[i] = (uint32_t)numbers[i];
    }
    return greatest;
}

bool cm_array_codes(cm_array *array, uint64_t first, size_t count, uint64_t limit, uint32_t *codes,
                    cm_error *err)
{
    int64_t numbers[CM_STORE_BATCH];
    return cm_array_numbers(array, first, count, numbers, err) &&
           (narrow(numbers, count, codes) < limit ||
            cm_array_file_damaged(array->file, array->name, "has a code that is out of range", err));
}
