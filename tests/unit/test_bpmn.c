/* Each diagram is held against the runs that the standard gives it, and against near misses. */
#include <stdlib.h>

#include "formats/models/read.h"
#include "processes.h"

#define NODE(tag, id) "<" tag " id='" id "'/>"
#define WITH(tag, id, content) "<" tag " id='" id "'>" content "</" tag ">"
#define XOR(id) NODE("exclusiveGateway", id)
#define AND(id) NODE("parallelGateway", id)
#define OR(id) NODE("inclusiveGateway", id)
#define SUB(id, content) WITH("subProcess", id, content)
#define END(id, definition) WITH("endEvent", id, "<" definition "EventDefinition/>")
#define BOUNDARY(id, host, interrupts, definition)                                                     \
    "<boundaryEvent id='" id "' attachedToRef='" host "' cancelActivity='" interrupts "'><" definition \
    "EventDefinition/></boundaryEvent>"
#define CONDITIONAL(source, target) \
    "<sequenceFlow sourceRef='" source "' targetRef='" target "'><conditionExpression/></sequenceFlow>"

/* XML, in which "{1ab2}" stands for flows along these ids, and "[a1]" for nodes: a small letter is a task,
 * an odd digit a start event and an even one an end event. */
static cm_buffer expand(const char *sketch)
{
    cm_error err = {0};
    cm_buffer xml = {0};
    cm_buffer_print(&xml, &err, "<definitions><process id='process'>");
    for (const char *at = sketch; *at; at++) {
        if (*at == '{')
            for (at += 2; *at != '}'; at++)
                cm_buffer_print(&xml, &err, "<sequenceFlow id='%.2s' sourceRef='%c' targetRef='%c'/>", at - 1,
                                at[-1], *at);
        else if (*at == '[')
            while (*++at != ']')
                cm_buffer_print(&xml, &err, "<%s id='%c'/>",
                                *at >= 'a' ? "task"
                                : *at % 2  ? "startEvent"
                                           : "endEvent",
                                *at);
        else
            cm_buffer_print(&xml, &err, "%c", *at);
    }
    assert_true(cm_buffer_print(&xml, &err, "</process></definitions>"));
    return xml;
}

static bool parse(const char *sketch, cm_model *model, cm_error *err)
{
    cm_buffer xml = expand(sketch);
    bool ok =
        cm_parse_model(cm_buffer_text(&xml), &(cm_options){.model = "model"}, &(cm_observer){0}, model, err);
    cm_buffer_free(&xml);
    return ok;
}

static void assert_all(const cm_net *net, const char *log, bool fit)
{
    cm_conformance result = check_log(net, log_spelled(log), 100000, CM_GIB);
    for (size_t v = 0; v < result.log->variant_count; v++) {
        cm_verdict verdict = cm_verdict_of(&result, v);
        if (!verdict.aligned || (verdict.cost == 0) != fit)
            fail_msg("run %zu of \"%s\" %s", v + 1, log, fit ? "does not fit" : "fits");
    }
    assert_true(result.has_precision && (!fit || cm_token_fitness(result.tokens) == 1));
    cm_conformance_free(&result);
}

static void assert_runs(const char *sketch, const char *fitting, const char *deviating)
{
    cm_error err = {0};
    cm_model model;
    if (!parse(sketch, &model, &err))
        fail_msg("%s", err.message);
    assert_all(&model.net, fitting, true);
    assert_all(&model.net, deviating, false);
    cm_model_free(&model);
}

TEST(follows_gateways_and_bare_splits)
{
    assert_runs("[1abcd2]" XOR("X") XOR("Y") "{1aXbYd2}{XcY}", "abd acd", "ad abcd");
    assert_runs("[1abcd2]" NODE("eventBasedGateway", "X")
                    NODE("intermediateCatchEvent", "E") "{1aXbd2}{XEcd}",
                "abd acd", "ad abcd");
    assert_runs("[1abcd2]" AND("X") AND("Y") "{1aXbYd2}{XcY}", "abcd acbd", "abd abdc");
    assert_runs("[1abcd2]{1abd2}{acd}", "abcdd abdcd", "abcd abd");
}

TEST(begins_at_any_start_and_ends_when_no_token_is_left)
{
    assert_runs("[13abc24]{1ac2}{3bc}{c4}", "ac bc", "abc c abcc");
    assert_runs("[abc]{ab}", "abc cab acb", "ab c");
    assert_runs("[1ab2]{1a2}", "ab ba", "a");
}

TEST(takes_a_conditional_flow_or_not)
{
    assert_runs("[1bcd]<task id='a' default='ad'/>{1ad}" CONDITIONAL("a", "b") CONDITIONAL("a", "c"),
                "ab ac abc ad", "a abd");
    assert_runs("[1abc]{1ab}" CONDITIONAL("a", "c"), "ab acb", "a ac");
}

TEST(joins_the_branches_of_an_inclusive_block)
{
    assert_runs("[1abcd2]" OR("X") OR("Y") "{1XaYd2}{XbY}{XcY}", "ad cd bad cabd", "d adb abdd");
    assert_runs("[1abcd2]<inclusiveGateway id='X' default='Xc'/>" OR("Y") "{1XaYd2}{XbY}{XcY}", "ad abd cd",
                "acd d");
    assert_runs("[1abcd2]" OR("X") OR("Y") OR("V") OR("W")
                    XOR("L") "{1LXaYd2}{XVbWY}{VcW}" XOR("R") "{dRL}{R4}[4]",
                "ad bcd cbadbd", "d adc");
    assert_runs("[1abcd2]" OR("X") XOR("V") OR("Y") "{1XaYd2}{XVbY}{VcY}", "ad bd cad", "bcd");
    assert_runs("[1abd2]" AND("X") OR("Y") "{1XaYd2}{XbY}", "abd bad", "ad");
    assert_runs("[1abd2]" XOR("X") OR("Y") "{1YaXd2}{XbY}", "ad abad", "abd");
    assert_runs("[1ab24]" OR("X") "{1Xa2}{Xb4}", "a b ba", "aa");
}

TEST(repeats_what_has_a_loop_marker)
{
#define LOOPING(marker) "[1bc2]" WITH("task", "a", marker) "{1bac2}"
    assert_runs(LOOPING("<standardLoopCharacteristics/>"), "bac baaac", "bc");
    assert_runs(LOOPING("<standardLoopCharacteristics testBefore='true' loopMaximum='2'/>"), "bc bac baac",
                "baaac");
    assert_runs(LOOPING("<multiInstanceLoopCharacteristics/>"), "bac baaac", "bc");
    assert_runs(LOOPING("<multiInstanceLoopCharacteristics><loopCardinality>3</loopCardinality></"
                        "multiInstanceLoopCharacteristics>"),
                "baaac", "baac baaaac");
#define INSTANCES(sequential)                                                                                \
    "[1c2]" SUB("S", "<multiInstanceLoopCharacteristics isSequential='" sequential "'/>[3ab4]{3ab4}") "{1Sc" \
                                                                                                      "2}"
    assert_runs(INSTANCES("true"), "abc ababc", "aabbc");
    assert_runs(INSTANCES("false"), "abc ababc aabbc aababbc", "aabc abbac aabcb");
}

TEST(leaves_a_subprocess_when_it_is_empty)
{
    assert_runs("[1d2]" SUB("S", "[3abc46]{3ab4}{ac6}") "{1Sd2}", "abcd acbd", "abdc abd");
    assert_runs("[1d2]" SUB("S", "[a]" SUB("T", "[bc]")) "{1Sd2}", "abcd cabd", "abdc bcda");
}

TEST(fires_boundary_events_before_or_after_the_event)
{
    assert_runs("[1abc24]" BOUNDARY("B", "a", "true", "timer") "{1ab2}{Bc4}", "ab ac c", "abc acb ca b");
    assert_runs("[1abc24]" BOUNDARY("B", "a", "false", "timer") "{1ab2}{Bc4}", "ab cab acb abc", "c ac accb");
    assert_runs("[1cd2]" SUB("S", "[3abe4]{3ab4}{3e}") BOUNDARY("B", "S", "true", "timer") "{1Sc2}{Bd}",
                "abec d ad ead abed", "adb dab abc abecd");
    assert_runs("[1cd2]" SUB("S", SUB("T", "[ab]{ab}") "[e]{Te}")
                    BOUNDARY("B", "S", "true", "timer") "{1Sc2}{Bd}",
                "abec d ad abed", "aed adb");
}

TEST(follows_what_events_throw)
{
#define THROWING(definition, interrupts)                                         \
    "[1cd2]" SUB("S", "[3abe4]" XOR("X") END("E", definition) "{3aXb4}{XE}{3e}") \
        BOUNDARY("B", "S", interrupts, definition) "{1Sc2}{Bd}"
    assert_runs(THROWING("error", "true"), "abec ad ead", "d ade abed aec");
    assert_runs(THROWING("escalation", "false"), "abec adec aecd", "ad daec");
    assert_runs("[1abc2]" END("E", "terminate") "{1aE}{1bc2}", "a ba bca abc", "bc ca");
    assert_runs("[1d2]" SUB("S", "[3abc]" END("E", "terminate") "{3aE}{3bc}") "{1Sd2}", "ad bad bcad",
                "adb a bcd");
    assert_runs("[1d2]" SUB("S", "[3ab]" XOR("X") END("E", "error") "{3aXE}{Xb}") "{1Sd2}", "a abd", "ad");
    assert_runs("[1cd2]" SUB("S", SUB("T", "[3ab]" XOR("X") END("E", "error") "{3aXE}{Xb}") "[e]{Te}")
                    BOUNDARY("B", "S", "true", "error") "{1Sc2}{Bd}",
                "ad abec", "aed aec abed");
#define LINK(tag, id) WITH(tag, id, "<linkEventDefinition name='on'/>")
    assert_runs("[1ab2]" LINK("intermediateThrowEvent", "T") LINK("intermediateCatchEvent", "C") "{1aT}{Cb2}",
                "ab", "a ba");
}

TEST(refuses_by_name_and_line_what_it_cannot_follow)
{
    static const char *const faults[][2] = {
        {"[a]\n<complexGateway id='X' name='Vote'/>", "line 2: <complexGateway> \"Vote\""},
        {"[a]<subProcess id='S' triggeredByEvent='true'>[b]</subProcess>", "event subprocess"},
        {"[a]" WITH("adHocSubProcess", "S", "[b]"), "<adHocSubProcess>"},
        {"[a]" BOUNDARY("B", "a", "true", "compensate"), "compensates"},
        {"[a]" BOUNDARY("B", "x", "true", "timer"), "attached to no activity"},
        {"<task id='a' startQuantity='2'/>", "startQuantity"},
        {"[1abd24]" OR("X") XOR("V") OR("Y") "{1XaYd2}{XbVY}{V4}",
         "<inclusiveGateway> \"Y\" closes no block"},
        {SUB("S", "<multiInstanceLoopCharacteristics/>[ab]"), "parallel instances"},
        {"[a]{ax}", "loose end"},
        {"[a]" SUB("S", "[b]") "{ab}", "crosses the border"},
        {"[aa]", "that of another element"},
        {"[a]" LINK("intermediateThrowEvent", "T"), "without a target"},
        {"[a]</process><process id='other' name='Second'>[b]", "\"process\", \"Second\" (id \"other\")"},
    };
    for (size_t i = 0; i < CM_COUNT_OF(faults); i++) {
        cm_error err = {0};
        cm_model model;
        assert_false(parse(faults[i][0], &model, &err));
        if (!strstr(err.message, faults[i][1]))
            fail_msg("%s gave: %s", faults[i][0], err.message);
        cm_model_free(&model);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(follows_gateways_and_bare_splits),
        cmocka_unit_test(begins_at_any_start_and_ends_when_no_token_is_left),
        cmocka_unit_test(takes_a_conditional_flow_or_not),
        cmocka_unit_test(joins_the_branches_of_an_inclusive_block),
        cmocka_unit_test(repeats_what_has_a_loop_marker),
        cmocka_unit_test(leaves_a_subprocess_when_it_is_empty),
        cmocka_unit_test(fires_boundary_events_before_or_after_the_event),
        cmocka_unit_test(follows_what_events_throw),
        cmocka_unit_test(refuses_by_name_and_line_what_it_cannot_follow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
