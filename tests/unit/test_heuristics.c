#include <stdlib.h>

#include "discover/heuristics.h"
#include "processes.h"

static const cm_heuristics_settings usual = {
    .min_count = 1, .min_dependency = 0.5, .relative_to_best = -1, .long_distance = -1};

static letter_log simulated;

static cm_causal_net mine(const cm_variant_log *log, cm_heuristics_settings settings)
{
    cm_causal_net net;
    assert_true(cm_mine_heuristics(log, &settings, &net, &(cm_error){0}));
    return net;
}

/* Start is ^ and End is $. */
static char letter_of(const cm_causal_net *net, uint32_t node)
{
    return node < net->activity_count ? net->activities[node].bytes[0] : "^$"[node - net->activity_count];
}

static void assert_edges(const char *log, cm_heuristics_settings settings, const char *expected)
{
    cm_causal_net net = mine(log_spelled(log), settings);
    cm_buffer text = {0};
    for (size_t e = 0; e < net.edge_count; e++)
        cm_buffer_print(&text, &(cm_error){0}, " %c%s%c", letter_of(&net, net.edges[e].source),
                        net.edges[e].long_distance ? "~" : "", letter_of(&net, net.edges[e].target));
    assert_string_equal(text.bytes + 1, expected);
    cm_buffer_free(&text);
    cm_causal_net_free(&net);
}

static void assert_bindings(const char *log, double noise, char node, cm_side side, const char *expected)
{
    cm_heuristics_settings settings = usual;
    settings.noise = noise;
    cm_causal_net net = mine(log_spelled(log), settings);
    cm_error err = {0};
    cm_buffer text = {0};
    for (const cm_binding *binding = net.bindings; binding < net.bindings + net.binding_count; binding++) {
        if (letter_of(&net, binding->node) != node || binding->side != side)
            continue;
        for (size_t i = 0; i < binding->edge_count; i++)
            cm_buffer_print(&text, &err, "%s%c", i ? "" : " ",
                            letter_of(&net, cm_binding_partner(&net, binding, i)));
        cm_buffer_print(&text, &err, "*%zu", (size_t)binding->count);
    }
    assert_string_equal(text.bytes + 1, expected);
    cm_buffer_free(&text);
    cm_causal_net_free(&net);
}

TEST(finds_short_loops)
{
    assert_edges("abbc*5 ac*5", usual, "ab ac bb bc c$ ^a");
    assert_edges("abcbd*5 abd*5", usual, "ab bc bd cb d$ ^a");
    assert_edges("aba*5", usual, "ab a$ ba ^a");
}

TEST(connects_rare_activities_whatever_the_thresholds)
{
    cm_heuristics_settings strict = usual;
    strict.min_count = 50;
    strict.min_dependency = 0.9;
    assert_edges("abc*100 ac*4 axc z", strict, "ab ax bc c$ xc z$ ^a ^z");
}

TEST(keeps_only_edges_near_the_best_on_request)
{
    cm_heuristics_settings settings = usual;
    assert_edges("abc*100 ac*4", settings, "ab ac bc c$ ^a");
    settings.relative_to_best = 0.05;
    assert_edges("abc*100 ac*4", settings, "ab bc c$ ^a");
}

TEST(finds_long_distance_edges_on_request)
{
    cm_heuristics_settings settings = usual;
    assert_edges("acd*20 bce*20", settings, "ac bc cd ce d$ e$ ^a ^b");
    settings.long_distance = 0.9;
    assert_edges("acd*20 bce*20", settings, "ac a~d bc b~e cd ce d$ e$ ^a ^b");
}

TEST(counts_bindings)
{
    const char *log = "abcd*10 acbd*10 aed*7 abd";
    assert_bindings(log, 0, 'a', CM_OUTPUT, "bc*20 e*7 b*1");
    assert_bindings(log, 0, 'd', CM_INPUT, "bc*20 e*7 b*1");
    assert_bindings(log, 0.2, 'a', CM_OUTPUT, "bc*20 e*7");
    assert_bindings(log, 0.9, 'a', CM_OUTPUT, "bc*20 e*7");
}

static size_t count_connected(const cm_causal_net *net, uint32_t root, cm_side side)
{
    bool reached[28] = {0};
    size_t count = reached[root] = true;
    for (size_t before = 0; count > before;) {
        before = count;
        for (const cm_binding *binding = net->bindings; binding < net->bindings + net->binding_count;
             binding++) {
            for (size_t i = 0; binding->side == side && reached[binding->node] && i < binding->edge_count;
                 i++) {
                count += !reached[cm_binding_partner(net, binding, i)];
                reached[cm_binding_partner(net, binding, i)] = true;
            }
        }
    }
    return count;
}

TEST(puts_every_activity_between_start_and_end)
{
    for (uint64_t round = 0, seed = 1; round < 2000; round++) {
        cm_tree tree = random_tree(&seed, 1 + round % 14, ANY_TREE);
        cm_heuristics_settings settings = {1 + round % 5, (double)(round % 11) / 10, round % 3 ? -1 : 0.05,
                                           round % 4 ? -1 : 0.8, (double)(round % 7) / 6};
        cm_causal_net net = mine(simulate(&seed, &tree, 30, &simulated), settings);
        assert_int_equal(count_connected(&net, cm_causal_start(&net), CM_OUTPUT), net.activity_count + 2);
        assert_int_equal(count_connected(&net, cm_causal_end(&net), CM_INPUT), net.activity_count + 2);
        cm_causal_net_free(&net);
        cm_tree_free(&tree);
    }
}

TEST(makes_a_petri_net_of_the_same_behaviour)
{
    const char *trees[] = {">(a,X(+(b,c),e),d)", "*(>(a,b),c)", ">(a,O(b,c),d)", "+(>(a,b),>(c,d))",
                           ">(a,*(b,-),c)"};
    for (uint64_t i = 0, seed = 2; i < CM_COUNT_OF(trees); i++) {
        cm_tree tree = tree_spelled(trees[i]);
        const cm_variant_log *log = simulate(&seed, &tree, 1000, &simulated);
        cm_causal_net causal = mine(log, usual);
        cm_net net;
        assert_true(cm_causal_to_net(&causal, &net, &(cm_error){0}));
        cm_conformance result = check_log(&net, log, 100000, CM_GIB);
        assert_int_equal(result.fitting_cases, 1000);
        assert_true(cm_precision(&result) > 0.99);
        cm_conformance_free(&result);
        cm_net_free(&net);
        cm_causal_net_free(&causal);
        cm_tree_free(&tree);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_short_loops),
        cmocka_unit_test(connects_rare_activities_whatever_the_thresholds),
        cmocka_unit_test(keeps_only_edges_near_the_best_on_request),
        cmocka_unit_test(finds_long_distance_edges_on_request),
        cmocka_unit_test(counts_bindings),
        cmocka_unit_test(puts_every_activity_between_start_and_end),
        cmocka_unit_test(makes_a_petri_net_of_the_same_behaviour),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
