/* The checker leaves out most of a net's interleavings. The reference here tries them all. */
#include <math.h>
#include <stdlib.h>

#include "conform/guided_search.h"
#include "processes.h"

#define MOST_PLACES 128
#define FAR 1000

static letter_log simulated;

typedef struct {
    uint32_t from, to;
    char letter; /* 0 if silent */
} step;

/* Marking 0 is the initial one. */
typedef struct {
    step *steps;
    size_t step_count, marking_count;
    uint32_t final;
} state_space;

static bool fire(const cm_transition *transition, char *tokens)
{
    for (size_t i = 0; i < transition->inputs.count; i++)
        if ((tokens[transition->inputs.items[i].place] -= (char)transition->inputs.items[i].weight) & 0x80)
            return false;
    for (size_t i = 0; i < transition->outputs.count; i++)
        tokens[transition->outputs.items[i].place] += (char)transition->outputs.items[i].weight;
    return true;
}

static state_space explore(const cm_net *net)
{
    cm_error err = {0};
    cm_dictionary markings = {0};
    state_space space = {0};
    size_t capacity = 0;
    assert_true(CM_RESERVE(space.steps, capacity, 1, &err));
    char tokens[MOST_PLACES];
    cm_text marking = {tokens, net->place_count};
    for (size_t p = 0; p < net->place_count; p++)
        tokens[p] = (char)net->places[p].initial;
    for (uint32_t id = cm_dictionary_add(&markings, marking, &err); id < markings.count; id++) {
        for (const cm_transition *t = net->transitions; t < net->transitions + net->transition_count; t++) {
            memcpy(tokens, cm_dictionary_text(&markings, id).bytes, marking.length);
            if (fire(t, tokens) && CM_RESERVE(space.steps, capacity, space.step_count + 1, &err))
                space.steps[space.step_count++] =
                    (step){id, cm_dictionary_add(&markings, marking, &err),
                           t->label == CM_SILENT ? 0 : *cm_dictionary_text(&net->labels, t->label).bytes};
        }
    }
    for (size_t p = 0; p < net->place_count; p++)
        tokens[p] = (char)net->places[p].final;
    space.final = cm_dictionary_find(&markings, marking);
    space.marking_count = markings.count;
    cm_dictionary_free(&markings);
    return space;
}

static void relax(const state_space *space, int *costs)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (const step *s = space->steps; s < space->steps + space->step_count; s++) {
            changed |= costs[s->from] + (s->letter != 0) < costs[s->to];
            costs[s->to] = CM_MIN(costs[s->to], costs[s->from] + (s->letter != 0));
        }
    }
}

/* For each marking, the cost of the best alignment of a trace's beginning that ends there. */
static int *costs_after(const state_space *space, const char *trace, size_t length)
{
    int *costs = calloc(2 * space->marking_count, sizeof *costs), *before = costs + space->marking_count;
    for (size_t m = 1; m < space->marking_count; m++)
        costs[m] = FAR;
    relax(space, costs);
    for (size_t i = 0; i < length; i++) {
        for (size_t m = 0; m < space->marking_count; m++)
            before[m] = costs[m]++;
        for (const step *s = space->steps; s < space->steps + space->step_count; s++)
            if (s->letter == trace[i])
                costs[s->to] = CM_MIN(costs[s->to], before[s->from]);
        relax(space, costs);
    }
    return costs;
}

static int optimal_cost(const state_space *space, const char *trace)
{
    int *costs = costs_after(space, trace, strlen(trace)), cost = costs[space->final];
    free(costs);
    return cost;
}

/* Sets of letters are bits. */
static unsigned allowed_after(const state_space *space, const char *trace, size_t length)
{
    int *costs = costs_after(space, trace, length);
    unsigned letters = 0;
    for (const step *s = space->steps; s < space->steps + space->step_count; s++)
        if (s->letter && costs[s->from] == 0)
            letters |= 1U << (s->letter - 'a');
    free(costs);
    return letters;
}

static double precision_of(const state_space *space, const letter_log *log)
{
    double allowed = 0, escaping = 0;
    for (size_t v = 0; v < log->count; v++) {
        for (size_t length = 0; log->traces[v][length]; length++) {
            unsigned letters = allowed_after(space, log->traces[v], length), seen = 0;
            for (size_t other = 0; other < log->count; other++)
                if (strncmp(log->traces[other], log->traces[v], length) == 0 && log->traces[other][length])
                    seen |= 1U << (log->traces[other][length] - 'a');
            allowed += (double)log->variants[v].cases * __builtin_popcount(letters);
            escaping += (double)log->variants[v].cases * __builtin_popcount(letters & ~seen);
        }
    }
    return allowed ? 1 - escaping / allowed : 1;
}

/* Its events must be the trace, and its transitions a complete run. */
static void assert_is_an_alignment(const state_space *space, const cm_conformance *result, size_t variant)
{
    char events[LONGEST_TRACE + 1] = {0}, run[2 * LONGEST_TRACE] = {0};
    uint64_t cost = 0;
    for (cm_aligned_step move = {0}; cm_next_aligned_step(result, variant, &move);) {
        if (move.kind != CM_MOVE_SKIPPED)
            events[strlen(events)] = *move.activity.bytes;
        if (move.kind != CM_MOVE_INSERTED)
            run[strlen(run)] = *move.activity.bytes;
        cost += move.kind != CM_MOVE_MATCHED;
    }
    assert_string_equal(events, simulated.traces[variant]);
    assert_int_equal(optimal_cost(space, run), 0);
    assert_int_equal(cost, cm_verdict_of(result, variant).cost);
}

static bool is_same_way(const cm_states *a, uint32_t in_a, const cm_states *b, uint32_t in_b)
{
    for (; in_a && in_b && a->items[in_a].move == b->items[in_b].move; in_b = b->items[in_b].parent)
        in_a = a->items[in_a].parent;
    return in_a == 0 && in_b == 0;
}

/* Nets this small never get past the plain search's head start, so the guided one is tried alone. */
static void assert_guided_search_agrees(const cm_net *net, const char *trace, int cost)
{
    cm_error err = {0};
    cm_markings markings;
    cm_guided_search guided;
    cm_plain_search plain = {0}, pruned = {0};
    uint32_t labels[LONGEST_TRACE];
    for (size_t i = 0; trace[i]; i++)
        cost -= (labels[i] = cm_dictionary_find(&net->labels, (cm_text){&trace[i], 1})) == CM_NO_ID;
    cm_search search = {&markings, {labels, strlen(trace)}, &err};
    assert_true(cm_markings_open(&markings, net, CM_GIB, &err));
    assert_true(cm_guided_open(&guided, &search));
    assert_int_equal(cm_guided_continue(&guided, &search, 1000000, UINT64_MAX), CM_SEARCH_FOUND);
    assert_int_equal(guided.costs[guided.goal], cost);
    cm_plain_begin(&plain, &search, (cm_pruning){0});
    cm_plain_begin(&pruned, &search, (cm_pruning){&guided.equation, (uint32_t)cost});
    assert_int_equal(cm_plain_continue(&plain, &search, 1000000), CM_SEARCH_FOUND);
    assert_int_equal(cm_plain_continue(&pruned, &search, plain.states.count), CM_SEARCH_FOUND);
    assert_true(is_same_way(&plain.states, plain.goal, &pruned.states, pruned.goal));
    cm_plain_free(&plain);
    cm_plain_free(&pruned);
    cm_guided_free(&guided);
    cm_markings_free(&markings);
}

static void assert_agrees_with_reference(const cm_net *net, const state_space *space)
{
    const cm_variant_log *log = log_view(&simulated);
    cm_conformance result = check_log(net, log, 1000000, CM_GIB), forgetful = check_log(net, log, 1000000, 0);
    assert_int_equal(result.survey.shortest_run, optimal_cost(space, ""));
    for (size_t v = 0; v < log->variant_count; v++) {
        assert_int_equal(cm_verdict_of(&result, v).cost, optimal_cost(space, simulated.traces[v]));
        assert_is_an_alignment(space, &result, v);
        assert_guided_search_agrees(net, simulated.traces[v], (int)cm_verdict_of(&result, v).cost);
    }
    assert_true(fabs(cm_precision(&result) - precision_of(space, &simulated)) < 1e-12);
    assert_true(cm_text_equal(cm_buffer_text(&result.verdicts), cm_buffer_text(&forgetful.verdicts)));
    cm_conformance_free(&result);
    cm_conformance_free(&forgetful);
}

static void add_random_traces(uint64_t *seed, size_t count, size_t letters)
{
    while (count--) {
        char trace[9] = {0};
        for (size_t i = 1 + random_below(seed, 8); i--;)
            trace[i] = (char)('a' + random_below(seed, letters));
        log_add(&simulated, trace, 1 + random_below(seed, 3));
    }
}

TEST(agrees_with_brute_force_on_the_nets_of_random_trees)
{
    for (uint64_t round = 0, seed = 1; round < 400; round++) {
        cm_tree tree = random_tree(&seed, 1 + round % 7, ANY_TREE);
        cm_net net;
        assert_true(cm_tree_to_net(&tree, &net, &(cm_error){0}));
        state_space space = explore(&net);
        for (size_t v = simulate(&seed, &tree, 4, &simulated)->variant_count; v--;)
            assert_int_equal(optimal_cost(&space, simulated.traces[v]), 0);
        add_random_traces(&seed, 6, 2 + round % 7);
        assert_agrees_with_reference(&net, &space);
        free(space.steps);
        cm_net_free(&net);
        cm_tree_free(&tree);
    }
}

/* No transition makes more tokens than it takes, so the net is bounded. Anything else may be wrong with it.
 */
static cm_net random_net(uint64_t *seed)
{
    cm_error err = {0};
    cm_net net = {0};
    size_t places = 2 + random_below(seed, 5);
    for (size_t p = 0; p < places; p++)
        cm_net_add_place(&net, 0, 0, &err);
    for (size_t tokens = 1 + random_below(seed, 3); tokens--;) {
        net.places[random_below(seed, places)].initial++;
        net.places[random_below(seed, places)].final += tokens == 0 || random_below(seed, 4);
    }
    for (size_t count = 3 + random_below(seed, 10); count--;) {
        size_t letter = random_below(seed, 6);
        uint32_t t = letter < 4 ? cm_net_add_visible(&net, (cm_text){&"abcd"[letter], 1}, &err)
                                : cm_net_add_silent(&net, &err);
        for (size_t arcs = 1 + random_below(seed, 2); arcs--;) {
            cm_net_connect(&net, t, CM_INPUT, (uint32_t)random_below(seed, places), &err);
            if (random_below(seed, 8))
                cm_net_connect(&net, t, CM_OUTPUT, (uint32_t)random_below(seed, places), &err);
        }
    }
    assert_true(cm_net_seal(&net, &err));
    return net;
}

static void assert_refused(const cm_net *net, const char *words)
{
    cm_error err = {0};
    assert_false(cm_survey_net(net, "net", 1000, CM_GIB, &(cm_net_survey){0}, &err));
    assert_non_null(strstr(err.message, words));
}

TEST(agrees_with_brute_force_on_unsound_nets)
{
    size_t checked = 0;
    for (uint64_t round = 0, seed = 2; round < 3000; round++) {
        cm_net net = random_net(&seed);
        state_space space = explore(&net);
        simulated.count = 0;
        add_random_traces(&seed, 6, 5);
        if (space.final == CM_NO_ID)
            assert_refused(&net, "cannot reach its final marking");
        else
            assert_agrees_with_reference(&net, &space);
        checked += space.final != CM_NO_ID;
        free(space.steps);
        cm_net_free(&net);
    }
    assert_in_range(checked, 500, 2500);
}

static void assert_measures(const char *tree, const char *log, double alignment, double token,
                            double precision)
{
    cm_net net = net_spelled(tree);
    cm_conformance result = check_log(&net, log_spelled(log), 1000, CM_GIB);
    assert_true(fabs(cm_alignment_fitness(&result) - alignment) < 1e-12);
    assert_true(fabs(cm_token_fitness(result.tokens) - token) < 1e-12);
    assert_true(fabs(cm_precision(&result) - precision) < 1e-12);
    cm_conformance_free(&result);
    cm_net_free(&net);
}

TEST(gives_the_textbook_figures)
{
    assert_measures(">(a,b,c)", "ac", 0.8, 2.0 / 3, 0.5);
    assert_measures(">(a,b,c)", "axbc", 6.0 / 7, 0.8, 0.5);
    assert_measures(">(a,X(b,c),d)", "abd*2", 1, 1, 0.75);
}

TEST(leaves_out_a_variant_whose_search_passes_the_bound)
{
    cm_net net = net_spelled(">(a,b,c,d,e,f)");
    cm_conformance result = check_log(&net, log_spelled("abcdef*3 fedcba*2"), 10, CM_GIB);
    assert_int_equal(result.unaligned_cases, 2);
    assert_int_equal(result.fitting_cases, 3);
    assert_true(cm_alignment_fitness(&result) == 1 && isnan(cm_variant_fitness(&result, 1)));
    cm_conformance_free(&result);
    cm_net_free(&net);
}

/* A transition that can fire again and again, and leaves a token each time. */
static cm_net pumping_net(bool silent, uint32_t final_tokens)
{
    cm_error err = {0};
    cm_net net = {0};
    uint32_t source = cm_net_add_place(&net, 1, 1, &err),
             heap = cm_net_add_place(&net, 0, final_tokens, &err);
    uint32_t pump = silent ? cm_net_add_silent(&net, &err) : cm_net_add_visible(&net, cm_text_of("a"), &err);
    cm_net_connect(&net, pump, CM_INPUT, source, &err);
    cm_net_connect(&net, pump, CM_OUTPUT, source, &err);
    cm_net_connect(&net, pump, CM_OUTPUT, heap, &err);
    assert_true(cm_net_seal(&net, &err));
    return net;
}

TEST(tells_of_unbounded_nets)
{
    cm_net silent = pumping_net(true, 2), visible = pumping_net(false, 2),
           endless = pumping_net(false, CM_MAX_TOKENS);
    assert_refused(&silent, "unbounded");
    assert_refused(&endless, "is unbounded and does not reach its final marking");
    cm_conformance result = check_log(&visible, log_spelled("aa aaaaa"), 1000, CM_GIB);
    assert_true(result.survey.unbounded);
    assert_int_equal(result.cost, 3);
    cm_conformance_free(&result);
    cm_net_free(&silent);
    cm_net_free(&visible);
    cm_net_free(&endless);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_the_textbook_figures),
        cmocka_unit_test(agrees_with_brute_force_on_the_nets_of_random_trees),
        cmocka_unit_test(agrees_with_brute_force_on_unsound_nets),
        cmocka_unit_test(leaves_out_a_variant_whose_search_passes_the_bound),
        cmocka_unit_test(tells_of_unbounded_nets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
