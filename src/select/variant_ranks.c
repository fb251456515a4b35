#include "select/variant_ranks.h"

bool cm_variant_ranks_init(cm_variant_ranks *ranks, cm_workspace space, size_t activity_count, bool combine,
                           cm_error *err)
{
    *ranks = (cm_variant_ranks){
        .tally = cm_variant_tally_new(cm_workspace_part(space, 3), activity_count, combine),
        .cases = cm_spool_new(space.scratch, space.memory / 6),
        .reader = {.spool = &ranks->cases}};
    return cm_lookup_init(&ranks->ranks, cm_workspace_part(space, 2), err);
}

void cm_variant_ranks_free(cm_variant_ranks *ranks)
{
    cm_variant_tally_free(&ranks->tally);
    cm_buffer_free(&ranks->key);
    cm_spool_free(&ranks->cases);
    cm_lookup_free(&ranks->ranks);
    cm_spool_reader_free(&ranks->reader);
}

bool cm_variant_ranks_add(cm_variant_ranks *ranks, const cm_case *stretch, cm_text note, cm_error *err)
{
    cm_buffer *key = &ranks->key;
    const size_t width = ranks->tally.width;
    key->length = stretch->opens ? 0 : key->length;
    if (!cm_buffer_reserve(key, stretch->count * width, err))
        return false;
    char *at = key->bytes + key->length;
    for (size_t i = 0; i < stretch->count; i++)
        at = cm_variant_put(at, stretch->events[i].activity, width);
    key->length += stretch->count * width;
    return !stretch->closes || (cm_variant_tally_add(&ranks->tally, cm_buffer_text(key), 0, err) &&
                                cm_pair_spool(&ranks->cases, (cm_pair){cm_buffer_text(key), note}, err));
}

static bool list_rank(void *context, uint64_t rank, cm_pair variant, cm_error *err)
{
    cm_variant_ranks *ranks = context;
    ranks->key.length = 0;
    return cm_pair_append(&ranks->key, (cm_pair){variant.key, {(const char *)&rank, sizeof rank}}, err) &&
           cm_lookup_add(&ranks->ranks, cm_buffer_text(&ranks->key), 1, err);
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
    cm_buffer_free(&ranks->key);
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
