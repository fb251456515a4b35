#include "select/top_filter.h"

#include "select/case_filter.h"

static bool survey(void *context, const cm_case *stretch, cm_error *err)
{
    cm_top_filter *filter = context;
    uint64_t *size = filter->case_size;
    size[0] = (stretch->opens ? 0 : size[0]) + stretch->count;
    size[1] = (stretch->opens ? 0 : size[1]) + cm_case_rows(stretch);
    return cm_variant_ranks_add(&filter->ranks, stretch,
                                (cm_text){(const char *)size, sizeof filter->case_size}, err);
}

cm_case_sink cm_top_filter_survey(cm_top_filter *filter)
{
    return (cm_case_sink){survey, filter};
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
    return cm_team_agree(space.team, err);
}

static bool take(void *context, const cm_case *stretch, cm_error *err)
{
    cm_top_filter *filter = context;
    if (stretch->opens &&
        !cm_spool_next(&filter->reader, &filter->keeps_case, sizeof filter->keeps_case, err))
        return cm_fail(err, "a second visit of the log met more cases than the first");
    return !filter->keeps_case || filter->sink.take(filter->sink.context, stretch, err);
}

cm_case_sink cm_top_filter_sink(cm_top_filter *filter, cm_case_sink sink)
{
    cm_spool_reader_free(&filter->reader);
    filter->reader = (cm_spool_reader){.spool = &filter->verdicts};
    filter->sink = sink;
    return (cm_case_sink){take, filter};
}

void cm_top_filter_free(cm_top_filter *filter)
{
    cm_variant_ranks_free(&filter->ranks);
    cm_spool_free(&filter->verdicts);
    cm_spool_reader_free(&filter->reader);
}
