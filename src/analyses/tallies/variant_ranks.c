#include "analyses/tallies/variant_ranks.h"

bool cm_variant_ranks_init(cm_variant_ranks *ranks, const cm_analysis_plan *plan, cm_error *err)
{
    const cm_workspace space = plan->space;
    *ranks = (cm_variant_ranks){.tally = cm_variant_tally_new(cm_workspace_part(space, 3),
                                                              plan->schema->activities.count,
                                                              !plan->options->no_combine),
                                .budget = plan->budget,
                                .cases = cm_spool_new(space.scratch, space.memory / 6),
                                .reader = {.spool = &ranks->cases}};
    return cm_lookup_init(&ranks->ranks, cm_workspace_part(space, 2), err);
}

void cm_variant_ranks_free(cm_variant_ranks *ranks)
{
    cm_variant_tally_free(&ranks->tally);
    cm_buffer_free(&ranks->keys.bytes);
    cm_buffer_free(&ranks->row);
    cm_spool_free(&ranks->cases);
    cm_lookup_free(&ranks->ranks);
    cm_spool_reader_free(&ranks->reader);
    *ranks = (cm_variant_ranks){0};
}

bool cm_variant_ranks_add(cm_variant_ranks *ranks, const cm_block *block, cm_error *err)
{
    return cm_variant_keys_make(&ranks->keys, block, ranks->budget, err) &&
           cm_variant_tally_add(&ranks->tally, block, &ranks->keys, NULL, err);
}

bool cm_variant_ranks_note(cm_variant_ranks *ranks, const cm_block *block, size_t index, cm_text note,
                           cm_error *err)
{
    return cm_pair_spool(&ranks->cases, (cm_pair){cm_variant_key(&ranks->keys, block, index), note}, err);
}

static bool list_rank(void *context, uint64_t rank, cm_pair variant, cm_error *err)
{
    cm_variant_ranks *ranks = context;
    ranks->row.length = 0;
    return cm_pair_append(&ranks->row, (cm_pair){variant.key, {(const char *)&rank, sizeof rank}}, err) &&
           cm_lookup_add(&ranks->ranks, cm_buffer_text(&ranks->row), 1, err);
}

/* Each case is a step. */
static bool ask_for_all(cm_variant_ranks *ranks, cm_error *err)
{
    cm_spool_reader reader = {.spool = &ranks->cases};
    for (cm_pair pair; cm_ok(err) && cm_pair_next(&reader, &pair, err);)
        if (cm_lookup_ask(&ranks->ranks, &pair.key, 1, err))
            cm_lookup_end_step(&ranks->ranks, err);
    cm_spool_reader_free(&reader);
    return cm_lookup_answer(&ranks->ranks, err);
}

bool cm_variant_ranks_finish(cm_variant_ranks *ranks, uint64_t wanted, cm_error *err)
{
    if (!cm_variant_tally_merge(&ranks->tally, err) ||
        !cm_variant_tally_rank(&ranks->tally, wanted, (cm_ranked_sink){list_rank, ranks}, err))
        return false;
    cm_variant_tally_free(&ranks->tally);
    cm_buffer_free(&ranks->keys.bytes);
    cm_buffer_free(&ranks->row);
    uint64_t case_bytes = cm_spool_size(&ranks->cases);
    cm_team_sum(ranks->ranks.space.team, &case_bytes, 1);
    return cm_lookup_settle(&ranks->ranks, CM_JOIN_AUTO, case_bytes, err) &&
           (!cm_lookup_needs_asking(&ranks->ranks) || ask_for_all(ranks, err));
}

bool cm_variant_ranks_next(cm_variant_ranks *ranks, uint64_t *rank, cm_text *note, cm_error *err)
{
    cm_pair pair;
    cm_text value;
    if (!cm_pair_next(&ranks->reader, &pair, err) || !cm_lookup_enter_step(&ranks->ranks, ranks->read++, err))
        return false;
    cm_index_find(&ranks->ranks.index, &pair.key, 1, &value);
    *rank = value.bytes ? cm_load64(value.bytes) : 0;
    *note = pair.value;
    return true;
}
