#include "conform/checker.h"

#include "conform/net_survey.h"

bool cm_checker_open(cm_checker *checker, const cm_net *net, uint64_t max_states, size_t memory,
                     cm_error *err)
{
    *checker = (cm_checker){.max_states = max_states, .memory = memory};
    return cm_markings_open(&checker->markings, net, CM_MAX(memory / 2, CM_MIB), err);
}

static size_t drop_silent_moves(cm_move *moves, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (cm_move_kind_of(moves[i]) != CM_MOVE_SILENT)
            moves[kept++] = moves[i];
    return kept;
}

bool cm_check_trace(cm_checker *checker, cm_labels trace, cm_buffer *out, cm_error *err)
{
    cm_markings *markings = &checker->markings;
    cm_aligner *aligner = &checker->aligner;
    if (cm_markings_size(markings) + cm_prefixes_size(&checker->prefixes) > checker->memory / 8) {
        cm_markings_forget(markings);
        cm_prefixes_free(&checker->prefixes);
    }
    cm_verdict verdict = {.tokens = cm_replay_tokens(&checker->states, markings, trace, err)};
    verdict.aligned = cm_align(aligner, markings, trace, checker->max_states, err) == CM_SEARCH_FOUND;
    if (verdict.aligned) {
        /* Replay does not look ahead, so it can take a wrong turn in a trace that fits. */
        if (aligner->cost == 0 && (verdict.tokens.missing || verdict.tokens.remaining))
            verdict.tokens = cm_tokens_of_run(markings, aligner->moves, aligner->move_count);
        verdict.cost = aligner->cost;
        verdict.move_count = drop_silent_moves(aligner->moves, aligner->move_count);
    }
    verdict.has_prefixes =
        !checker->precision_lost &&
        cm_count_prefixes(&checker->prefixes, &checker->states, markings, trace,
                          cm_shared_search_bound(checker->max_states), &verdict.prefixes, err);
    checker->precision_lost = !verdict.has_prefixes;
    return cm_ok(err) && cm_buffer_append(out, &verdict, sizeof verdict, err) &&
           cm_buffer_append(out, aligner->moves, verdict.move_count * sizeof *aligner->moves, err);
}

void cm_checker_free(cm_checker *checker)
{
    cm_markings_free(&checker->markings);
    cm_aligner_free(&checker->aligner);
    cm_prefixes_free(&checker->prefixes);
    cm_states_free(&checker->states);
}
