#include "conform/conformance.h"

#include <math.h>
#include <stdlib.h>

#include "conform/observed_steps.h"
#include "model/labels.h"

bool cm_conformance_open(cm_conformance *result, const cm_net *net, cm_net_survey survey,
                         const cm_variant_log *log, cm_error *err)
{
    *result = (cm_conformance){.net = net, .log = log, .survey = survey, .has_precision = true};
    result->label_of = cm_allocate(log->activity_count, sizeof *result->label_of, err);
    result->verdict_offsets = cm_allocate(log->variant_count, sizeof *result->verdict_offsets, err);
    result->deviations =
        cm_allocate(net->labels.count + log->activity_count, sizeof *result->deviations, err);
    result->transitions = cm_allocate(net->transition_count, sizeof *result->transitions, err);
    for (size_t a = 0; cm_ok(err) && a < log->activity_count; a++)
        result->label_of[a] = cm_net_label_of(net, log->activities[a], err);
    return cm_ok(err);
}

bool cm_conformance_labels(const cm_conformance *result, size_t variant, cm_buffer *labels, cm_error *err)
{
    const cm_variant *steps = &result->log->variants[variant];
    for (size_t i = 0; i < steps->length; i++)
        if (!cm_buffer_append(labels, &result->label_of[steps->steps[i]], sizeof *result->label_of, err))
            return false;
    return true;
}

bool cm_conformance_take(cm_conformance *result, size_t variant, cm_text *written, cm_error *err)
{
    size_t size =
        sizeof(cm_verdict) + cm_load64(written->bytes + offsetof(cm_verdict, move_count)) * sizeof(cm_move);
    result->verdict_offsets[variant] = result->verdicts.length;
    *written = cm_text_after(*written, size);
    return cm_buffer_append(&result->verdicts, written->bytes - size, size, err);
}

cm_verdict cm_verdict_of(const cm_conformance *result, size_t variant)
{
    cm_verdict verdict;
    memcpy(&verdict, result->verdicts.bytes + result->verdict_offsets[variant], sizeof verdict);
    return verdict;
}

bool cm_next_aligned_step(const cm_conformance *result, size_t variant, cm_aligned_step *step)
{
    const char *verdict = result->verdicts.bytes + result->verdict_offsets[variant];
    if (step->moves_done == cm_load64(verdict + offsetof(cm_verdict, move_count)))
        return false;
    cm_move move = cm_load32(verdict + sizeof(cm_verdict) + step->moves_done++ * sizeof move);
    step->kind = cm_move_kind_of(move);
    step->transition = cm_move_transition(move);
    if (step->kind == CM_MOVE_SKIPPED) {
        step->activity =
            cm_dictionary_text(&result->net->labels, result->net->transitions[step->transition].label);
    } else {
        step->event = result->log->variants[variant].steps[step->events_done++];
        step->activity = result->log->activities[step->event];
    }
    return true;
}

/* Until they are sorted, deviations are the net's labels and then the log's activities. */
static cm_deviation *deviation_of(const cm_conformance *result, const cm_aligned_step *step)
{
    if (step->kind != CM_MOVE_INSERTED)
        return &result->deviations[result->net->transitions[step->transition].label];
    uint32_t label = result->label_of[step->event];
    return &result->deviations[label == CM_NO_ID ? result->net->labels.count + step->event : label];
}

static void add_moves(cm_conformance *result, size_t variant)
{
    uint64_t cases = result->log->variants[variant].cases, *inserted_here = &result->inserted_at_start;
    for (cm_aligned_step step = {0}; cm_next_aligned_step(result, variant, &step);) {
        cm_deviation *deviation = deviation_of(result, &step);
        if (step.kind == CM_MOVE_INSERTED) {
            deviation->inserted += cases;
            *inserted_here += cases;
            continue;
        }
        cm_transition_use *use = &result->transitions[step.transition];
        *(step.kind == CM_MOVE_SKIPPED ? &deviation->skipped : &deviation->matched) += cases;
        *(step.kind == CM_MOVE_SKIPPED ? &use->skipped : &use->matched) += cases;
        inserted_here = &use->inserted_after;
    }
}

static void add_verdict(cm_conformance *result, size_t index)
{
    const cm_variant *variant = &result->log->variants[index];
    cm_verdict verdict = cm_verdict_of(result, index);
    cm_sum cases = variant->cases;
    result->cases += variant->cases;
    result->tokens.produced += cases * verdict.tokens.produced;
    result->tokens.consumed += cases * verdict.tokens.consumed;
    result->tokens.missing += cases * verdict.tokens.missing;
    result->tokens.remaining += cases * verdict.tokens.remaining;
    result->allowed += cases * verdict.prefixes.allowed;
    result->has_precision &= verdict.has_prefixes != 0;
    if (!verdict.aligned) {
        result->unaligned_cases += variant->cases;
        result->unaligned_variants++;
        return;
    }
    result->fitting_cases += verdict.cost ? 0 : variant->cases;
    result->fitting_variants += verdict.cost == 0;
    result->cost += variant->cases * verdict.cost;
    result->worst_cost += variant->cases * (variant->length + result->survey.shortest_run);
    add_moves(result, index);
}

static int by_activity(const void *a, const void *b)
{
    return cm_text_compare(((const cm_deviation *)a)->activity, ((const cm_deviation *)b)->activity);
}

static void name_deviations(cm_conformance *result)
{
    size_t labels = result->net->labels.count, count = 0;
    for (; count < labels; count++)
        result->deviations[count].activity = cm_dictionary_text(&result->net->labels, count);
    for (size_t a = 0; a < result->log->activity_count; a++)
        if (result->label_of[a] == CM_NO_ID)
            result->deviations[count++] = (cm_deviation){.activity = result->log->activities[a],
                                                         .inserted = result->deviations[labels + a].inserted};
    qsort(result->deviations, count, sizeof *result->deviations, by_activity);
    result->deviation_count = count;
}

bool cm_conformance_finish(cm_conformance *result, cm_error *err)
{
    uint64_t *replayed = cm_allocate(result->log->variant_count, sizeof *replayed, err);
    if (!replayed)
        return false;
    for (size_t v = 0; v < result->log->variant_count; v++) {
        add_verdict(result, v);
        replayed[v] = cm_verdict_of(result, v).prefixes.replayed;
    }
    name_deviations(result);
    bool ok = !result->has_precision ||
              cm_count_observed_steps(result->log, result->label_of, replayed, &result->observed, err);
    free(replayed);
    return ok;
}

void cm_conformance_free(cm_conformance *result)
{
    free(result->label_of);
    cm_buffer_free(&result->verdicts);
    free(result->verdict_offsets);
    free(result->deviations);
    free(result->transitions);
    *result = (cm_conformance){0};
}

double cm_share_left(cm_sum lost, cm_sum whole)
{
    return whole ? 1 - (double)lost / (double)whole : 1;
}

double cm_alignment_fitness(const cm_conformance *result)
{
    return result->unaligned_cases == result->cases ? NAN : cm_share_left(result->cost, result->worst_cost);
}

double cm_variant_fitness(const cm_conformance *result, size_t variant)
{
    cm_verdict verdict = cm_verdict_of(result, variant);
    uint64_t worst = result->log->variants[variant].length + result->survey.shortest_run;
    return verdict.aligned ? cm_share_left(verdict.cost, worst) : NAN;
}

double cm_token_fitness(cm_token_sums tokens)
{
    return (cm_share_left(tokens.missing, tokens.consumed) +
            cm_share_left(tokens.remaining, tokens.produced)) /
           2;
}

double cm_precision(const cm_conformance *result)
{
    return result->has_precision ? cm_share_left(result->allowed - result->observed, result->allowed) : NAN;
}
