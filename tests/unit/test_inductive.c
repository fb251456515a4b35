#include <stdlib.h>

#include "conform/quality.h"
#include "conform/tree_costs.h"
#include "discover/candidates.h"
#include "discover/inductive.h"
#include "discover/limits.h"
#include "processes.h"

static letter_log simulated;

static void assert_mines(const cm_variant_log *log, double noise, const char *expected)
{
    cm_tree tree;
    assert_true(cm_mine_inductive(log, noise, &(cm_observer){0}, &tree, &(cm_error){0}));
    char *spelling = spell_tree(&tree);
    assert_string_equal(spelling, expected);
    free(spelling);
    cm_tree_free(&tree);
}

TEST(finds_each_cut)
{
    assert_mines(log_spelled("abcd*3 acbd*2 aed"), 0, ">(a,X(+(b,c),e),d)");
    assert_mines(log_spelled("abc ab a"), 0, ">(a,X(-,>(b,X(-,c))))");
    assert_mines(log_spelled("a aba aca"), 0, "*(a,b,c)");
    assert_mines(log_spelled("ae*5 abce*10 acbe*10 abe ace ade*10 adde*2 addde"), 0,
                 ">(a,X(*(d,-),+(X(-,b),X(-,c)),-),e)");
}

TEST(falls_through_where_there_is_no_cut)
{
    assert_mines(log_spelled("a aa"), 0, "*(a,-)");
    assert_mines(log_spelled("ab abab"), 0, "*(>(a,b),-)");
    assert_mines(log_spelled("abc cab"), 0, "+(a,b,c)");
}

TEST(leaves_out_what_is_rarer_than_the_noise)
{
    assert_mines(log_spelled("abc*8 ac*2"), 0.2, ">(a,b,c)");
    assert_mines(log_spelled("abc*7 ac*3"), 0.2, ">(a,X(-,b),c)");
    assert_mines(log_spelled("ab*50 ba a"), 0.2, "+(a,b)");
    assert_mines(log_spelled("ba ab*50 a"), 0.2, "+(a,b)");
}

TEST(rediscovers_random_trees)
{
    for (uint64_t round = 0, seed = 1; round < 90; round++) {
        cm_tree tree = random_tree(&seed, 1 + round % 6, REDISCOVERABLE_TREE);
        char *spelling = spell_tree(&tree);
        assert_mines(simulate(&seed, &tree, 1500, &simulated), 0, spelling);
        free(spelling);
        cm_tree_free(&tree);
    }
}

/* The tree's costs come from no search on the net. */
static void assert_quality_is_that_of_a_check(const cm_tree *tree, const cm_conformance *result)
{
    cm_error err = {0};
    cm_model_quality by_tree, by_net;
    assert_true(cm_measure_quality(result->net, tree, result->log, 1, &by_tree, &err));
    assert_true(cm_measure_quality(result->net, NULL, result->log, 1, &by_net, &err));
    assert_true(by_tree.fitness == cm_alignment_fitness(result) && by_net.fitness == by_tree.fitness);
    assert_true(by_tree.precision == cm_precision(result));
}

static uint64_t fitting_cases(const cm_variant_log *log, double noise)
{
    cm_error err = {0};
    cm_tree tree;
    cm_net net;
    assert_true(cm_mine_inductive(log, noise, &(cm_observer){0}, &tree, &err) &&
                cm_tree_to_net(&tree, &net, &err));
    cm_conformance result = check_log(&net, log, 1000000, CM_GIB);
    uint64_t fitting = result.fitting_cases;
    assert_int_equal(result.unaligned_cases, 0);
    assert_true(noise > 0 || cm_token_fitness(result.tokens) == 1);
    if (noise > 0.1 && noise < 0.35)
        assert_quality_is_that_of_a_check(&tree, &result);
    cm_conformance_free(&result);
    cm_net_free(&net);
    cm_tree_free(&tree);
    return fitting;
}

TEST(fits_every_case_of_an_incomplete_log)
{
    for (uint64_t round = 0, seed = 2; round < 500; round++) {
        cm_tree tree = random_tree(&seed, 1 + round % 14, ANY_TREE);
        assert_int_equal(fitting_cases(simulate(&seed, &tree, 20, &simulated), 0), 20);
        cm_tree_free(&tree);
    }
}

TEST(fits_every_case_of_a_log_without_structure)
{
    for (uint64_t round = 0, seed = 3; round < 800; round++) {
        size_t letters = 1 + random_below(&seed, 8), cases = 0;
        simulated.count = 0;
        for (size_t traces = 1 + random_below(&seed, 8); traces--;) {
            char trace[9] = {0};
            for (size_t i = 1 + random_below(&seed, 8); i--;)
                trace[i] = (char)('a' + random_below(&seed, letters));
            size_t copies = 1 + random_below(&seed, 20);
            log_add(&simulated, trace, copies);
            cases += copies;
        }
        assert_int_equal(fitting_cases(log_view(&simulated), 0), cases);
        assert_in_range(fitting_cases(log_view(&simulated), (double)(1 + round % 10) / 10), 0, cases);
    }
}

static void graph_without(const cm_sublog *log, size_t removed, cm_follows *graph)
{
    cm_follows_reset(graph, log->activity_count);
    if (removed < log->activity_count)
        cm_bitset_remove(graph->members.words, removed);
    for (size_t t = 0; t < log->trace_count; t++) {
        cm_trace trace = cm_sublog_trace_at(log, t);
        size_t previous = SIZE_MAX;
        for (size_t i = 0; i < trace.length; i++) {
            if (trace.steps[i] == removed)
                continue;
            if (previous == SIZE_MAX)
                cm_bitset_add(graph->starts.words, trace.steps[i]);
            else
                cm_follows_add(graph, previous, trace.steps[i]);
            previous = trace.steps[i];
        }
        if (previous != SIZE_MAX)
            cm_bitset_add(graph->ends.words, previous);
    }
}

/* Half of the logs mostly go forward through the alphabet, so that their graphs have few cycles. */
static const cm_variant_log *scattered_log(uint64_t *seed, size_t most_letters)
{
    size_t letters = 3 + random_below(seed, most_letters - 2), longest = 2 + random_below(seed, 7);
    bool forward = random_below(seed, 2);
    simulated.count = 0;
    for (size_t traces = 2 + random_below(seed, 24); traces--;) {
        char trace[10] = {0};
        for (size_t i = 0, length = 2 + random_below(seed, longest), letter = 0; i < length; i++) {
            letter = (letter + random_below(seed, forward && i ? 4 : letters)) % letters;
            trace[i] = (char)('a' + letter);
        }
        log_add(&simulated, trace, 1);
    }
    return log_view(&simulated);
}

TEST(rules_out_no_activity_that_hides_a_cut)
{
    static cm_follows graph;
    size_t ruled_out = 0, hiding = 0;
    for (uint64_t round = 0, seed = 4; round < 10000; round++) {
        cm_sublog log;
        cm_cut cut;
        assert_true(cm_sublog_of(scattered_log(&seed, 26), &log, &(cm_error){0}));
        graph_without(&log, SIZE_MAX, &graph);
        if (log.activity_count > 1 && !cm_find_cut(&graph, &cut)) {
            cm_activity_set candidates = cm_removal_candidates(&log, &graph);
            for (size_t a = 0; a < log.activity_count; a++) {
                graph_without(&log, a, &graph);
                bool hides = cm_find_cut(&graph, &cut), is_candidate = cm_bitset_has(candidates.words, a);
                assert_true(is_candidate || !hides);
                ruled_out += !is_candidate;
                hiding += hides;
            }
        }
        cm_sublog_free(&log);
    }
    assert_true(ruled_out > 2000 && hiding > 2000);
}

TEST(a_tree_gives_the_costs_of_its_net_for_any_trace)
{
    for (uint64_t round = 0, seed = 5; round < 400; round++) {
        cm_error err = {0};
        cm_tree source = random_tree(&seed, 1 + round % 10, ANY_TREE), tree;
        cm_net net;
        assert_true(
            cm_mine_inductive(simulate(&seed, &source, 10, &simulated), 0.1, &(cm_observer){0}, &tree, &err));
        assert_true(cm_tree_to_net(&tree, &net, &err));
        const cm_variant_log *log = scattered_log(&seed, 11);
        cm_conformance result = check_log(&net, log, 1000000, CM_GIB);
        cm_tree_costs costs;
        assert_true(cm_tree_costs_open(&costs, &tree, log, &err));
        for (uint64_t v = 0, cost; v < log->variant_count; v++) {
            assert_true(cm_tree_cost(&costs, &log->variants[v], &cost, &err));
            assert_int_equal(cost, cm_verdict_of(&result, v).cost);
        }
        cm_tree_costs_free(&costs);
        cm_conformance_free(&result);
        cm_net_free(&net);
        cm_tree_free(&tree);
        cm_tree_free(&source);
    }
}

TEST(refuses_more_activities_than_a_model_could_show)
{
    cm_error err = {0};
    cm_tree tree;
    assert_false(cm_mine_inductive(&(cm_variant_log){.activity_count = CM_MAX_MINED_ACTIVITIES + 1}, 0,
                                   &(cm_observer){0}, &tree, &err));
    assert_non_null(strstr(err.message, "--rename"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_each_cut),
        cmocka_unit_test(falls_through_where_there_is_no_cut),
        cmocka_unit_test(leaves_out_what_is_rarer_than_the_noise),
        cmocka_unit_test(rediscovers_random_trees),
        cmocka_unit_test(fits_every_case_of_an_incomplete_log),
        cmocka_unit_test(fits_every_case_of_a_log_without_structure),
        cmocka_unit_test(rules_out_no_activity_that_hides_a_cut),
        cmocka_unit_test(a_tree_gives_the_costs_of_its_net_for_any_trace),
        cmocka_unit_test(refuses_more_activities_than_a_model_could_show),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
