/* What a simulated build has in place of the *_h5.c files: it writes no results.h5, and refuses event stores.
 */
#include "formats/event_store/array.h"
#include "formats/event_store/catalogue.h"
#include "results/result_files.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter) */

static bool refuse(cm_error *err)
{
    return cm_fail(err, "a simulated casemill has no HDF5, so it can neither read nor write an event store");
}

bool cm_write_results_h5(cm_output *output, const cm_answer *answer, cm_error *err)
{
    return cm_ok(err);
}
bool cm_array_file_open(cm_array_file *file, const char *location, cm_error *err)
{
    return refuse(err);
}
void cm_array_file_close(cm_array_file *file)
{
}
bool cm_array_file_attribute(const cm_array_file *file, const char *name, int64_t *value)
{
    return false;
}
bool cm_array_file_damaged(const cm_array_file *file, const char *part, const char *problem, cm_error *err)
{
    return refuse(err);
}
bool cm_array_open(cm_array *array, cm_array_file *file, const char *group, const char *name, cm_error *err)
{
    return refuse(err);
}
void cm_array_close(cm_array *array)
{
}
bool cm_array_numbers(cm_array *array, uint64_t first, size_t count, int64_t *numbers, cm_error *err)
{
    return refuse(err);
}
bool cm_array_bytes(cm_array *array, uint64_t first, uint64_t count, cm_buffer *bytes, cm_error *err)
{
    return refuse(err);
}
bool cm_catalogue_write(const cm_spool *entries, const char *path, const char *name, uint64_t *size,
                        cm_error *err)
{
    return refuse(err);
}
/* NOLINTEND(misc-unused-parameters, readability-non-const-parameter) */
