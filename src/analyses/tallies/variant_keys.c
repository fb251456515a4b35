#include "analyses/tallies/variant_keys.h"

#include "base/number.h"

/* A variant is held as its key in several places at once, and then with four bytes a step. */
#define BYTES_PER_STEP 12

bool cm_variant_keys_make(cm_variant_keys *keys, const cm_block *block, size_t budget, cm_error *err)
{
    const size_t width = keys->width = cm_variant_width(block->schema->activities.count),
                 count = block->count;
    const size_t longest = CM_MAX(budget, 16 * CM_MIB) / BYTES_PER_STEP;
    keys->earlier = keys->bytes.length = block->opens ? 0 : keys->bytes.length;
    if (!block->opens && keys->earlier / width + count > longest)
        return cm_fail(
            err,
            "case %s has more than %s events, and its variant outgrows the memory; check that --case "
            "names the right column, or raise --memory",
            cm_show(cm_block_id(block, 0)).text, cm_show_count(longest).text);
    if (!cm_buffer_reserve(&keys->bytes, count * width, err))
        return false;
    char *restrict key = keys->bytes.bytes + keys->earlier;
    const uint32_t *activities = block->activities;
    for (size_t i = 0; width == 1 && i < count; i++)
        key[i] = (char)activities[i];
    for (size_t i = 0; width > 1 && i < count; i++)
        key = cm_variant_put(key, activities[i], width);
    keys->bytes.length += count * width;
    return true;
}
