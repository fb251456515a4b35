#include "analyses/memberships.h"

#include <stdlib.h>

#include "analyses/registry.h"
#include "analyses/tallies/variant_ranks.h"
#include "analyses/traits/group.h"
#include "analyses/traits/period.h"
#include "base/varint.h"
#include "spill/pair.h"

_Static_assert(CM_MOST_QUESTIONS <= CM_PERIOD_KEY, "the index of a --by is one byte");

typedef struct {
    cm_grouper *groupers;
    size_t grouper_count;
    bool has_periods;
    cm_periods periods;
    cm_variant_ranks ranks; /* the note on a case is its events, and its keys as counted texts */
    cm_buffer note, key;
} tally;

static bool is_asked(const cm_options *options)
{
    return options->command == CM_CHECK && (options->grouping_count || options->period != CM_NO_PERIOD);
}

static bool open_tally(void *state, const cm_analysis_plan *plan, cm_error *err)
{
    tally *t = state;
    const cm_options *options = plan->options;
    t->groupers = cm_allocate(options->grouping_count, sizeof *t->groupers, err);
    for (; t->grouper_count < options->grouping_count && cm_ok(err); t->grouper_count++)
        cm_grouper_init(&t->groupers[t->grouper_count], "--by", &options->groupings[t->grouper_count],
                        plan->schema, err);
    t->has_periods = options->period != CM_NO_PERIOD;
    return cm_ok(err) && (!t->has_periods || cm_periods_init(&t->periods, options, err)) &&
           cm_variant_ranks_init(&t->ranks, plan, err);
}

static void close_tally(void *state)
{
    tally *t = state;
    for (size_t i = 0; i < t->grouper_count; i++)
        cm_grouper_free(&t->groupers[i]);
    free(t->groupers);
    cm_periods_free(&t->periods);
    cm_variant_ranks_free(&t->ranks);
    cm_buffer_free(&t->note);
    cm_buffer_free(&t->key);
}

static void note_key(tally *t, uint8_t prefix, cm_text name, cm_error *err)
{
    t->key.length = 0;
    if (cm_buffer_append(&t->key, &prefix, 1, err) && cm_buffer_append(&t->key, name.bytes, name.length, err))
        cm_counted_append(&t->note, cm_buffer_text(&t->key), err);
}

static void note_number(tally *t, uint8_t prefix, uint64_t number, cm_error *err)
{
    char name[sizeof number];
    cm_store_key64(name, number);
    note_key(t, prefix, (cm_text){name, sizeof name}, err);
}

static bool note_case(tally *t, const cm_measures *measures, size_t index, cm_error *err)
{
    const cm_case_span *span = &measures->spans[index];
    t->note.length = 0;
    bool noted = cm_buffer_append(&t->note, &span->events, sizeof span->events, err);
    for (uint8_t i = 0; i < (uint8_t)t->grouper_count; i++) {
        const cm_text value = cm_grouper_value(&t->groupers[i], measures->block, index);
        if (t->groupers[i].bands)
            note_number(t, i, cm_grouper_band(&t->groupers[i], value, err), err);
        else
            note_key(t, i, value, err);
    }
    if (t->has_periods)
        note_number(t, CM_PERIOD_KEY, cm_period_of(&t->periods, span->start), err);
    return noted && cm_ok(err) &&
           cm_variant_ranks_note(&t->ranks, measures->block, index, cm_buffer_text(&t->note), err);
}

static bool add(void *state, const cm_measures *measures, cm_error *err)
{
    tally *t = state;
    bool added = cm_variant_ranks_add(&t->ranks, measures->block, err);
    for (size_t i = 0; added && i < t->grouper_count; i++)
        added = cm_grouper_watch(&t->groupers[i], measures->block, err);
    for (size_t c = 0; added && c < cm_block_closed(measures->block); c++)
        added = note_case(t, measures, c, err);
    return added;
}

static bool finish(void *state, const cm_analysis_plan *plan, cm_answer *answer, cm_error *err)
{
    tally *t = state;
    answer->memberships = cm_spool_new(plan->space.scratch, answer->space.memory / 8);
    bool ranked = cm_variant_ranks_finish(&t->ranks, CM_ALL_VARIANTS, err);
    cm_text note;
    for (cm_member member;
         ranked && cm_ok(err) && cm_variant_ranks_next(&t->ranks, &member.variant, &note, err);) {
        member.events = cm_load64(note.bytes);
        for (const char *at = note.bytes + sizeof member.events; at < note.bytes + note.length;)
            cm_pair_spool(&answer->memberships,
                          (cm_pair){cm_counted_take(&at), {(const char *)&member, sizeof member}}, err);
    }
    return cm_team_agree(plan->space.team, err);
}

/* The groups ask for its columns. */
const cm_analysis cm_analysis_memberships = {
    .is_asked = is_asked,
    .measures = CM_MEASURE_SPANS,
    .reserve = cm_reserve_all,
    .size = sizeof(tally),
    .open = open_tally,
    .add = add,
    .finish = finish,
    .close = close_tally,
};
