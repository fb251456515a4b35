#include <stdlib.h>

#include "discover/heuristics.h"
#include "model/diagram.h"
#include "processes.h"

static letter_log simulated;

typedef struct {
    int64_t left, top, right, bottom;
} box;

static box box_of(const cm_element *e)
{
    return (box){e->middle.x - e->width / 2, e->middle.y - e->height / 2, e->middle.x + e->width / 2,
                 e->middle.y + e->height / 2};
}

static box box_between(cm_point a, cm_point b)
{
    return (box){CM_MIN(a.x, b.x), CM_MIN(a.y, b.y), CM_MAX(a.x, b.x), CM_MAX(a.y, b.y)};
}

static bool overlap(box a, box b)
{
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

static bool is_at_a_door(cm_point point, const cm_element *e)
{
    int64_t across = llabs(point.x - e->middle.x), down = llabs(point.y - e->middle.y);
    return (across == e->width / 2 && down == 0) || (across == 0 && down == e->height / 2);
}

static void assert_readable(const cm_diagram *diagram)
{
    const cm_element *elements = diagram->elements;
    for (size_t e = 0; e < diagram->element_count; e++) {
        assert_true(box_of(&elements[e]).left > 0 && box_of(&elements[e]).top > 0);
        assert_int_equal(elements[e].flow_count[CM_INPUT] == 0, e == CM_DIAGRAM_START);
        assert_int_equal(elements[e].flow_count[CM_OUTPUT] == 0, e == CM_DIAGRAM_END);
        assert_int_equal(elements[e].flow_count[CM_INPUT] + elements[e].flow_count[CM_OUTPUT] > 2,
                         elements[e].kind > CM_ELEMENT_TASK);
        for (size_t other = 0; other < e; other++)
            assert_false(overlap(box_of(&elements[e]), box_of(&elements[other])));
    }
    for (const cm_flow *flow = diagram->flows; flow < diagram->flows + diagram->flow_count; flow++) {
        assert_true(is_at_a_door(flow->points[0], &elements[flow->source]));
        assert_true(is_at_a_door(flow->points[flow->point_count - 1], &elements[flow->target]));
        for (size_t i = 1; i < flow->point_count; i++) {
            box line = box_between(flow->points[i - 1], flow->points[i]);
            assert_true((line.left == line.right) != (line.top == line.bottom));
            for (size_t e = 0; e < diagram->element_count; e++)
                assert_false(overlap(line, box_of(&elements[e])));
        }
    }
}

/* Flows are places. An exclusive gateway moves a token from any input to any output. */
static cm_net net_of(const cm_diagram *diagram)
{
    cm_error err = {0};
    cm_net net = {0};
    for (const cm_flow *flow = diagram->flows; flow < diagram->flows + diagram->flow_count; flow++)
        cm_net_add_place(&net, flow->source == CM_DIAGRAM_START, flow->target == CM_DIAGRAM_END, &err);
    for (size_t e = CM_DIAGRAM_END + 1; e < diagram->element_count; e++) {
        const cm_element *element = &diagram->elements[e];
        bool exclusive = element->kind == CM_ELEMENT_EXCLUSIVE;
        uint32_t hub = exclusive                          ? cm_net_add_place(&net, 0, 0, &err)
                       : element->kind == CM_ELEMENT_TASK ? cm_net_add_visible(&net, element->label, &err)
                                                          : cm_net_add_silent(&net, &err);
        for (cm_side side = CM_INPUT; side <= CM_OUTPUT; side++) {
            CM_FOR_FLOWS (flow, diagram, e, side) {
                uint32_t transition = exclusive ? cm_net_add_silent(&net, &err) : hub;
                cm_net_connect(&net, transition, side, flow, &err);
                if (exclusive)
                    cm_net_connect(&net, transition, side == CM_INPUT ? CM_OUTPUT : CM_INPUT, hub, &err);
            }
        }
    }
    assert_true(cm_net_seal(&net, &err));
    return net;
}

static void assert_behaves_like(const cm_diagram *diagram, const cm_net *net, const cm_variant_log *log)
{
    cm_net drawn = net_of(diagram);
    cm_conformance expected = check_log(net, log, 1000000, CM_GIB),
                   found = check_log(&drawn, log, 1000000, CM_GIB);
    assert_int_equal(found.cost, expected.cost);
    assert_true(found.allowed == expected.allowed);
    cm_conformance_free(&expected);
    cm_conformance_free(&found);
    cm_net_free(&drawn);
}

static bool has_an_or(const cm_tree *tree)
{
    for (size_t id = 0; id < tree->count; id++)
        if (tree->nodes[id].kind == CM_TREE_OR)
            return true;
    return false;
}

TEST(draws_trees_and_their_nets)
{
    for (uint64_t round = 0, seed = 1; round < 250; round++) {
        cm_error err = {0};
        cm_tree tree = random_tree(&seed, 1 + round % 9, ANY_TREE);
        const cm_variant_log *log = simulate(&seed, &tree, 6, &simulated);
        cm_net net;
        cm_diagram blocks, columns;
        assert_true(cm_tree_to_net(&tree, &net, &err) && cm_tree_diagram(&tree, &blocks, &err) &&
                    cm_net_diagram(&net, &columns, &err) && cm_diagram_lay_out(&columns, &err));
        assert_readable(&blocks);
        assert_readable(&columns);
        assert_behaves_like(has_an_or(&tree) ? &columns : &blocks, &net, log);
        assert_behaves_like(&columns, &net, log);
        cm_diagram_free(&blocks);
        cm_diagram_free(&columns);
        cm_net_free(&net);
        cm_tree_free(&tree);
    }
}

TEST(draws_tangled_causal_nets)
{
    for (uint64_t round = 0, seed = 2; round < 70; round++) {
        cm_error err = {0};
        cm_tree tree = random_tree(&seed, 1 + round % 14, ANY_TREE);
        cm_causal_net causal;
        cm_net net;
        cm_diagram diagram;
        assert_true(cm_mine_heuristics(simulate(&seed, &tree, 40, &simulated),
                                       &(cm_heuristics_settings){1, 0.5, -1, -1, 0}, &causal, &err) &&
                    cm_causal_to_net(&causal, &net, &err) && cm_net_diagram(&net, &diagram, &err) &&
                    cm_diagram_lay_out(&diagram, &err));
        assert_readable(&diagram);
        cm_diagram_free(&diagram);
        cm_net_free(&net);
        cm_causal_net_free(&causal);
        cm_tree_free(&tree);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(draws_trees_and_their_nets),
        cmocka_unit_test(draws_tangled_causal_nets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
