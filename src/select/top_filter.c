#include "select/top_filter.h"

#include "base/memory.h"

#include <stdlib.h>

static bool survey(void *context, const cm_block *block, cm_error *err)
{
    cm_top_filter *filter = context;
    uint64_t *size = filter->case_size;
    bool added = cm_variant_ranks_add(&filter->ranks, block, err);
    for (size_t c = 0; added && c < block->case_count; c++) {
        size[0] = (block->opens ? 0 : size[0]) + block->firsts[c + 1] - block->firsts[c];
        size[1] = (block->opens ? 0 : size[1]) + cm_block_rows(block, block->firsts[c], block->firsts[c + 1]);
        added = !block->closes ||
                cm_variant_ranks_note(&filter->ranks, block, c,
                                      (cm_text){(const char *)size, sizeof filter->case_size}, err);
    }
    return added;
}

cm_block_sink cm_top_filter_survey(cm_top_filter *filter)
{
    return (cm_block_sink){survey, filter};
}

bool cm_top_filter_judge(cm_top_filter *filter, uint64_t wanted, cm_workspace space, cm_error *err)
{
    filter->verdicts = cm_spool_new(space.scratch, space.memory);
    cm_variant_ranks_finish(&filter->ranks, wanted, err);
    cm_text size;
    for (uint64_t rank; cm_ok(err) && cm_variant_ranks_next(&filter->ranks, &rank, &size, err);) {
        bool keep = rank > 0;
        cm_spool_append(&filter->verdicts, &keep, sizeof keep, err);
        filter->removal.cases += !keep;
        filter->removal.events += keep ? 0 : cm_load64(size.bytes);
        filter->removed_rows += keep ? 0 : cm_load64(size.bytes + sizeof(uint64_t));
    }
    cm_variant_ranks_free(&filter->ranks);
    filter->has_verdicts = true;
    return cm_team_agree(space.team, err);
}

static bool take(void *context, const cm_block *block, cm_error *err)
{
    cm_top_filter *filter = context;
    const size_t count = cm_block_closed(block);
    const char *keeps = count ? cm_spool_take(&filter->reader, count, err) : "";
    if (!keeps || !CM_RESERVE(filter->refusals, filter->capacity, count, err))
        return cm_fail(err, "a second scan of the log met more cases than the first");
    for (size_t c = 0; c < count; c++)
        filter->refusals[c] = !keeps[c];
    return cm_picker_pass_cases(&filter->picker, block, filter->refusals, err);
}

cm_block_sink cm_top_filter_sink(cm_top_filter *filter, cm_picker picker)
{
    cm_spool_reader_free(&filter->reader);
    cm_picker_free(&filter->picker);
    filter->reader = (cm_spool_reader){.spool = &filter->verdicts};
    filter->picker = picker;
    return (cm_block_sink){take, filter};
}

void cm_top_filter_free(cm_top_filter *filter)
{
    cm_variant_ranks_free(&filter->ranks);
    cm_spool_free(&filter->verdicts);
    cm_spool_reader_free(&filter->reader);
    cm_picker_free(&filter->picker);
    free(filter->refusals);
}
