/* Ranks the variants: by cases, descending, then by their activities. */
#include "analyses/tallies/variant_counts.h"

#include "exchange/sort.h"

/* A count that the wanted variants all reach, and few others do. */
static uint64_t least_cases(const cm_variant_tally *tally, uint64_t wanted, cm_error *err)
{
    uint64_t variants[CM_SKETCH_BINS] = {0};
    cm_spool_reader reader = {.spool = &tally->pairs};
    for (cm_pair pair; cm_pair_next(&reader, &pair, err);)
        variants[cm_sketch_bin((int64_t)cm_variant_sums_of(pair).cases)]++;
    cm_spool_reader_free(&reader);
    cm_team_sum(tally->space.team, variants, CM_SKETCH_BINS);
    size_t bin = CM_SKETCH_BINS - 1;
    for (uint64_t above = variants[bin]; bin && above < wanted;)
        above += variants[--bin];
    return (uint64_t)cm_sketch_bin_low(bin);
}

static void add_candidates(const cm_variant_tally *tally, uint64_t least, cm_sort *sort, cm_error *err)
{
    cm_spool_reader reader = {.spool = &tally->pairs};
    cm_buffer key = {0};
    for (cm_pair pair; cm_ok(err) && cm_pair_next(&reader, &pair, err);) {
        uint64_t cases = cm_variant_sums_of(pair).cases;
        if (cases < least)
            continue;
        char descending[8];
        cm_store_key64(descending, ~cases);
        key.length = 0;
        if (cm_buffer_append(&key, descending, sizeof descending, err) &&
            cm_buffer_append(&key, pair.key.bytes, pair.key.length, err))
            cm_sort_add(sort, (cm_pair){cm_buffer_text(&key), pair.value}, err);
    }
    cm_buffer_free(&key);
    cm_spool_reader_free(&reader);
}

bool cm_variant_tally_rank(const cm_variant_tally *tally, uint64_t wanted, cm_ranked_sink sink, cm_error *err)
{
    cm_workspace space = tally->space;
    cm_sort sort = cm_sort_new(cm_workspace_part(space, 2));
    add_candidates(tally, wanted < tally->count ? least_cases(tally, wanted, err) : 0, &sort, err);
    cm_sort_finish(&sort, err);
    cm_pair pair;
    for (uint64_t rank = cm_team_sum_before(space.team, sort.received);
         rank < wanted && cm_ok(err) && cm_sort_next(&sort, &pair, err); rank++)
        sink.take(sink.context, rank + 1, (cm_pair){{pair.key.bytes + 8, pair.key.length - 8}, pair.value},
                  err);
    cm_sort_free(&sort);
    return cm_team_agree(space.team, err);
}
