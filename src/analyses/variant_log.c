#include "analyses/variant_log.h"

#include <stdlib.h>

#include "base/number.h"

/* The variants, and the sublogs or the alignments that are made from them. */
#define WORKING_COPIES 4

bool cm_variants_load(const cm_totals *totals, size_t memory, size_t overhead, cm_loaded_variants *loaded,
                      cm_error *err)
{
    *loaded = (cm_loaded_variants){0};
    uint64_t size = cm_spool_size(totals->variants), count = totals->variant_count;
    uint64_t needed = size * WORKING_COPIES + overhead;
    if (needed > memory)
        return cm_fail(
            err,
            "the first rank cannot work on the log's %s variants of %s activities within --memory; give it "
            "%.1f times as much, or keep the frequent variants with --top-variants",
            cm_show_count(count).text, cm_show_count(totals->activities.count).text,
            (double)needed / (double)memory + 0.05);
    loaded->variants = cm_allocate(count, sizeof *loaded->variants, err);
    loaded->steps = cm_allocate(size - count * sizeof(cm_variant_totals), 1, err);
    loaded->view =
        (cm_variant_log){totals->activities.names, totals->activities.count, loaded->variants, count};
    cm_spool_reader reader = {.spool = totals->variants};
    cm_variant_totals variant;
    uint32_t *steps = loaded->steps;
    for (size_t v = 0; cm_ok(err) && cm_spool_next(&reader, &variant, sizeof variant, err); v++) {
        loaded->variants[v] = (cm_variant){steps, variant.length, variant.cases};
        cm_spool_next(&reader, steps, variant.length * sizeof *steps, err);
        steps += variant.length;
    }
    cm_spool_reader_free(&reader);
    return cm_ok(err);
}

void cm_variants_free(cm_loaded_variants *loaded)
{
    free(loaded->variants);
    free(loaded->steps);
    *loaded = (cm_loaded_variants){0};
}
