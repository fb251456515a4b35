#include <stdio.h>
#include <stdlib.h>

#include "formats/models/read.h"
#include "formats/models/write.h"
#include "processes.h"

#define NET(content) "<pnml><net id='n'>" content "</net></pnml>"
#define TREE(content) "<ptml><processTree root='r'>" content "</processTree></ptml>"
#define EDGE(parent, child) "<parentsNode sourceId='" parent "' targetId='" child "'/>"
#define TASK(name) "<manualTask id='" name "' name='" name "'/>"
#define ENDS "<place id='i'/><place id='o'/>"
#define AROUND(id) "<arc source='i' target='" id "'/><arc source='" id "' target='o'/>"

static letter_log simulated;
static size_t notices;

static void count_notice(void *context, const char *text)
{
    (void)context, (void)text;
    notices++;
}

static cm_net parse(cm_text bytes)
{
    cm_error err = {0};
    cm_model model;
    notices = 0;
    if (!cm_parse_model(bytes, &(cm_options){.model = "model"}, &(cm_observer){.notice = count_notice},
                        &model, &err))
        fail_msg("%s", err.message);
    json_decref(model.drawing);
    return model.net;
}

static void assert_costs(const char *model, const char *log, uint64_t cost)
{
    cm_net net = parse(cm_text_of(model));
    cm_conformance result = check_log(&net, log_spelled(log), 1000, CM_GIB);
    assert_int_equal(result.cost, cost);
    cm_conformance_free(&result);
    cm_net_free(&net);
}

static void assert_reads_back(cm_output *output, const char *name, const cm_net *net,
                              const cm_variant_log *log)
{
    cm_error err = {0};
    cm_buffer bytes = {0};
    char *path = cm_format(&err, "%s/%s", output->staged, name);
    assert_true(cm_read_model_file(path, &bytes, &err));
    cm_net read = parse(cm_buffer_text(&bytes));
    cm_conformance expected = check_log(net, log, 1000000, CM_GIB),
                   found = check_log(&read, log, 1000000, CM_GIB);
    assert_true(notices == 0 && found.cost == 0 && found.allowed == expected.allowed);
    cm_conformance_free(&expected);
    cm_conformance_free(&found);
    cm_net_free(&read);
    cm_buffer_free(&bytes);
    free(path);
}

TEST(reads_what_it_writes)
{
    char folder[] = P_tmpdir "/casemill-test-XXXXXX";
    cm_options options = {.output = mkdtemp(folder)};
    for (uint64_t round = 0, seed = 1; round < 100; round++) {
        cm_error err = {0};
        cm_tree tree = random_tree(&seed, 1 + round % 10, ANY_TREE);
        const cm_variant_log *log = simulate(&seed, &tree, 10, &simulated);
        cm_net net;
        cm_diagram diagram, of_net;
        cm_output output;
        assert_true(cm_tree_to_net(&tree, &net, &err) &&
                    cm_output_begin(&output, &options, CM_OUTPUT_FOLDER, &err) &&
                    cm_write_pnml(&output, "net", &net, &err) && cm_write_ptml(&output, "tree", &tree, &err));
        assert_reads_back(&output, "net", &net, log);
        assert_reads_back(&output, "tree", &net, log);
        assert_true(cm_tree_diagram(&tree, &diagram, &err) && cm_net_diagram(&net, &of_net, &err) &&
                    cm_write_bpmn(&output, "blocks", &diagram, &err) &&
                    cm_write_bpmn(&output, "graph", &of_net, &err));
        if (net.labels.count) {
            assert_reads_back(&output, "blocks", &net, log);
            assert_reads_back(&output, "graph", &net, log);
        }
        cm_diagram_free(&diagram);
        cm_diagram_free(&of_net);
        cm_output_discard(&output);
        cm_net_free(&net);
        cm_tree_free(&tree);
    }
    assert_int_equal(remove(folder), 0);
}

TEST(reads_the_ways_to_name_a_transition)
{
    assert_costs(NET(ENDS "<transition id='a'/>" AROUND("a")), "a", 0);
    assert_int_equal(notices, 2);
    assert_costs(NET(ENDS "<transition id='t'><name><value>a</value></name></transition>" AROUND("t")), "a",
                 0);
    assert_costs(NET(ENDS "<transition id='t'><name><text>\n  a\n </text></name></transition>" AROUND("t")),
                 "a", 0);
    assert_costs(
        NET(ENDS "<transition id='a'><toolspecific activity='not invisible'/></transition>" AROUND("a")), "a",
        0);
}

TEST(reads_the_ways_to_mark_silence)
{
    assert_costs(
        NET(ENDS "<transition id='t'><toolspecific activity='$invisible$'/></transition>" AROUND("t")), "a",
        1);
    assert_costs(NET(ENDS "<transition id='t' invisible='true'/>" AROUND("t")), "a", 1);
    assert_costs(NET(ENDS "<transition id='t'><name><text/></name></transition>" AROUND("t")), "a", 1);
    assert_costs(
        NET(ENDS "<transition id='t'><toolspecific><property key='invisible'>true</property></toolspecific>"
                 "</transition>" AROUND("t")),
        "a", 1);
}

TEST(reads_pages_references_weights_and_prefixes)
{
    assert_costs(
        "<p:pnml xmlns:p='x'><p:net><p:page><p:arc source='a' target='r'/>"
        "<p:page><p:referencePlace id='r' ref='m'/><p:transition id='a'/><p:transition id='b'/></p:page>"
        "<p:place id='i'><p:initialMarking><p:value>Default,2</p:value></p:initialMarking></p:place>"
        "<p:place id='m'/><p:place id='o'/></p:page><p:page>"
        "<p:arc source='i' target='a'><p:name><p:text>7</p:text></p:name><p:type value='normal'/></p:arc>"
        "<p:arc source='m' target='b'><p:inscription><p:text> 2 </p:text></p:inscription></p:arc>"
        "<p:arc source='b' target='o'/></p:page><p:finalmarkings><p:marking>"
        "<p:place idref='i'><p:text>0</p:text></p:place><p:place idref='o'><p:text>1</p:text></p:place>"
        "</p:marking></p:finalmarkings></p:net></p:pnml>",
        "aab ab*10", 10);
    assert_int_equal(notices, 0);
}

TEST(reads_several_final_markings_and_an_empty_one)
{
#define TWO_ENDS                                                                               \
    ENDS "<place id='x'/><transition id='a'/><transition id='b'/><transition id='c'/>" AROUND( \
        "a") "<arc source='i' target='b'/><arc source='b' target='x'/><arc source='i' target='c'/>"
    assert_costs(NET(TWO_ENDS "<finalmarkings><marking><place idref='o'/></marking><marking><place "
                              "idref='x'/></marking></finalmarkings>"),
                 "a b c*10", 20);
    assert_costs(
        NET(TWO_ENDS "<finalmarkings><marking/><marking><place idref='x'/></marking></finalmarkings>"),
        "a*10 b c", 20);
    assert_costs(NET("<place id='i'/><transition id='a'/><arc source='i' "
                     "target='a'/><finalmarkings><marking/></finalmarkings>"),
                 "a", 0);
}

TEST(reads_the_page_of_a_subprocess_in_place_of_its_transition)
{
    assert_costs(NET("<page id='s'><net>" ENDS "<transition id='a'/>" AROUND(
                     "a") "</net></page>" ENDS "<transition id='s'/>" AROUND("s")),
                 "a s*10", 20);
}

TEST(reads_a_task_that_stands_twice_in_a_tree)
{
    assert_costs(
        TREE("<sequence id='r'/>" TASK("a") TASK("b") TASK("a") EDGE("r", "a") EDGE("r", "b") EDGE("r", "a")),
        "aba ab*10", 10);
}

TEST(reads_older_encodings)
{
    cm_net net = parse(cm_text_of("<?xml version='1.0' encoding='windows-1252'?>" NET(
        ENDS "<transition id='\x80\xe4'/>" AROUND("\x80\xe4"))));
    assert_int_equal(cm_dictionary_find(&net.labels, cm_text_of("€ä")), 0);
    cm_net_free(&net);
}

TEST(reads_a_loop_with_a_visible_exit)
{
    assert_costs(TREE(EDGE("r", "l") EDGE("r", "d") EDGE("l", "a") EDGE("l", "b") EDGE("l", "c") TASK("a")
                          TASK("b") TASK("c") TASK("d") "<sequence id='r'/><xorLoop id='l'/>"),
                 "acd abacd ad*10", 10);
}

TEST(names_the_fault_of_a_bad_model)
{
    static const char *const faults[][2] = {
        {"case,activity", "not XML"},
        {"<pnml>\n<net>", "line 2: broken XML"},
        {"<!DOCTYPE pnml [<!ENTITY e 'text'>]><pnml>&e;</pnml>", "DOCTYPE"},
        {"<definitions/>", "no <process> with activities"},
        {"<log/>", "is a log"},
        {"<pnml/>", "no <net>"},
        {"<pnml><net/><net/></pnml>", "second <net>"},
        {NET(ENDS), "no transitions"},
        {NET(ENDS "<transition id='i'/>"), "used twice"},
        {NET(ENDS AROUND("t")), "target=\"t\" names no node"},
        {NET(ENDS "<arc source='i' target='o'/>"), "does not join"},
        {NET(ENDS "<referencePlace id='t' ref='t'/>" AROUND("t")), "references"},
        {NET("<place id='p'><initialMarking><text>-1</text></initialMarking></place>"), "number of tokens"},
        {NET("<place id='p'><initialMarking><text>4294967297</text></initialMarking></place>"),
         "number of tokens"},
        {NET(ENDS
             "<transition id='t'/><arc source='i' target='t'><arctype><text>reset</text></arctype></arc>"),
         "\"reset\""},
        {NET(ENDS "<place id='x'/><transition id='t'/><arc source='t' target='x'/>" AROUND("t")),
         "no final marking"},
        {TREE("<xor id='r'/>"), "no children"},
        {TREE("<xor id='r'/>" EDGE("r", "r")), "no tree"},
        {TREE("<xor id='r'/><xor id='s'/><xor id='t'/>" EDGE("r", "s") EDGE("s", "t") EDGE("t", "s")),
         "own ancestor"},
        {TREE("<xorLoop id='r'/>" TASK("a") EDGE("r", "a")), "a loop needs"},
        {TREE(TASK("r") TASK("a")), "do not hang"},
        {TREE("<interleaved id='r'/>"), "<interleaved>"},
    };
    for (size_t i = 0; i < CM_COUNT_OF(faults); i++) {
        cm_error err = {0};
        cm_model model;
        assert_false(cm_parse_model(cm_text_of(faults[i][0]), &(cm_options){.model = "model"},
                                    &(cm_observer){0}, &model, &err));
        if (!strstr(err.message, faults[i][1]))
            fail_msg("%s gave: %s", faults[i][0], err.message);
        cm_model_free(&model);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_what_it_writes),
        cmocka_unit_test(reads_the_ways_to_name_a_transition),
        cmocka_unit_test(reads_the_ways_to_mark_silence),
        cmocka_unit_test(reads_pages_references_weights_and_prefixes),
        cmocka_unit_test(reads_several_final_markings_and_an_empty_one),
        cmocka_unit_test(reads_the_page_of_a_subprocess_in_place_of_its_transition),
        cmocka_unit_test(reads_a_task_that_stands_twice_in_a_tree),
        cmocka_unit_test(reads_older_encodings),
        cmocka_unit_test(reads_a_loop_with_a_visible_exit),
        cmocka_unit_test(names_the_fault_of_a_bad_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
