/* The bytes spell a BPMN diagram, so that every input gets past the XML. It is either refused with its line,
 * or gives a net with which each of its own runs aligns at no cost. fuzz_model.c covers broken text. */
#include "conform/alignment.h"
#include "formats/models/read.h"
#include "fuzz.h"

#define MOST_NODES 24
#define DEEPEST 4
#define LONGEST_RUN 200

typedef struct {
    cm_text rest;
    cm_buffer xml;
    unsigned nodes;
    const char *tags[MOST_NODES];
    cm_error err;
} speller;

static unsigned pick(speller *s, size_t choices)
{
    if (!s->rest.length)
        return 0;
    s->rest = cm_text_after(s->rest, 1);
    return (unsigned)((unsigned char)s->rest.bytes[-1] % choices);
}

#define ONE_OF(s, ...) ((const char *[]){__VA_ARGS__}[pick(s, CM_COUNT_OF(((const char *[]){__VA_ARGS__})))])

static const char *some_loop(speller *s)
{
    return ONE_OF(
        s, "", "", "", "", "<standardLoopCharacteristics/>",
        "<standardLoopCharacteristics testBefore='true' loopMaximum='2'/>",
        "<multiInstanceLoopCharacteristics/>",
        ("<multiInstanceLoopCharacteristics "
         "isSequential='true'><loopCardinality>2</loopCardinality></multiInstanceLoopCharacteristics>"));
}

static const char *some_trigger(speller *s)
{
    return ONE_OF(s, "", "", "<timerEventDefinition/>", "<errorEventDefinition/>",
                  "<errorEventDefinition errorRef='e'/>", "<escalationEventDefinition/>",
                  "<terminateEventDefinition/>", "<cancelEventDefinition/>",
                  "<linkEventDefinition name='l'/>");
}

static void spell_scope(speller *s, unsigned depth);

/* `earlier` is a node of the same scope. */
static void spell_node(speller *s, unsigned earlier, unsigned depth)
{
    const char *tag = ONE_OF(s, "task", "task", "task", "subProcess", "exclusiveGateway", "parallelGateway",
                             "inclusiveGateway", "startEvent", "endEvent", "boundaryEvent",
                             "intermediateThrowEvent", "intermediateCatchEvent");
    unsigned name = pick(s, 5), id = s->nodes++;
    if (strcmp(tag, "boundaryEvent") == 0 && (earlier == id || !strstr("task subProcess", s->tags[earlier])))
        tag = "task";
    s->tags[id] = tag;
    cm_buffer_print(&s->xml, &s->err,
                    "<%s id='n%u' name='%c' attachedToRef='n%u' default='f%u' cancelActivity='%s'>", tag, id,
                    'a' + name, earlier, id, name % 2 ? "true" : "false");
    cm_buffer_print(&s->xml, &s->err, "%s", strstr(tag, "Event") ? some_trigger(s) : some_loop(s));
    if (strcmp(tag, "subProcess") == 0 && depth < DEEPEST)
        spell_scope(s, depth + 1);
    cm_buffer_print(&s->xml, &s->err, "</%s>\n", tag);
}

static void spell_scope(speller *s, unsigned depth)
{
    unsigned own[MOST_NODES] = {0}, count = 0;
    for (unsigned wanted = 1 + pick(s, 8); count < wanted && s->nodes < MOST_NODES; count++) {
        own[count] = s->nodes;
        spell_node(s, own[pick(s, count + 1)], depth);
    }
    for (unsigned flows = count ? pick(s, 2 * count) : 0; flows--;) {
        unsigned source = own[pick(s, count)], target = own[pick(s, count)];
        /* Such flows are refused at once, and would crowd out the other diagrams. */
        if ((strcmp(s->tags[source], "endEvent") == 0 ||
             strstr("startEvent boundaryEvent", s->tags[target])) &&
            pick(s, 16) != 1)
            continue;
        cm_buffer_print(&s->xml, &s->err,
                        "<sequenceFlow id='f%u' sourceRef='n%u' targetRef='n%u'>%s</sequenceFlow>\n", source,
                        source, target, ONE_OF(s, "", "", "<conditionExpression/>"));
    }
}

static void spell_drawing(speller *s)
{
    cm_buffer_print(&s->xml, &s->err, "<BPMNDiagram><BPMNPlane>");
    for (unsigned id = 0; id < s->nodes; id++)
        cm_buffer_print(&s->xml, &s->err,
                        "<BPMNShape bpmnElement='n%u' %s</BPMNShape><BPMNEdge bpmnElement='f%u'><waypoint "
                        "x='1'/></BPMNEdge>",
                        id,
                        ONE_OF(s, "><Bounds x='1e99'/>", "><Bounds/>", "><Bounds/><BPMNLabel/>",
                               "isExpanded='false'><Bounds/>", ">"),
                        id);
    cm_buffer_print(&s->xml, &s->err, "</BPMNPlane></BPMNDiagram>");
}

static void require_tasks_are_drawn(const cm_model *model)
{
    const json_t *shapes = json_object_get(model->drawing, "shapes");
    for (size_t t = 0; shapes && t < model->net.transition_count; t++)
        if (model->net.transitions[t].label != CM_SILENT &&
            !json_object_get(json_array_get(shapes, model->net.transitions[t].shape), "activity"))
            abort();
}

/* Fires what the bytes choose. True if that ends in the final marking. */
static bool play(speller *s, cm_markings *markings, uint32_t *labels, size_t *length, cm_error *err)
{
    const size_t count = markings->net->transition_count;
    uint32_t marking = markings->initial;
    for (size_t step = 0; step < LONGEST_RUN && marking != markings->final && count && cm_ok(err); step++) {
        size_t first = pick(s, count) + step, tried = 0;
        while (tried < count &&
               cm_markings_missing(markings, marking, (uint32_t)((first + tried) % count)).all)
            tried++;
        if (tried == count)
            return false;
        const uint32_t transition = (uint32_t)((first + tried) % count);
        marking = cm_markings_fire(markings, marking, transition, err);
        if (markings->net->transitions[transition].label != CM_SILENT)
            labels[(*length)++] = markings->net->transitions[transition].label;
    }
    return marking == markings->final;
}

static void require_run_fits(speller *s, const cm_net *net)
{
    cm_error err = {0};
    cm_markings markings;
    cm_aligner aligner = {0};
    uint32_t labels[LONGEST_RUN];
    size_t length = 0;
    if (cm_markings_open(&markings, net, 16 * CM_MIB, &err) && play(s, &markings, labels, &length, &err)) {
        cm_search_end end = cm_align(&aligner, &markings, (cm_labels){labels, length}, 2000, &err);
        if (end == CM_SEARCH_EXHAUSTED || (end == CM_SEARCH_FOUND && aligner.cost))
            abort();
    }
    cm_aligner_free(&aligner);
    cm_markings_free(&markings);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    speller s = {.rest = {(const char *)data, size}};
    cm_buffer_print(&s.xml, &s.err, "<definitions><process id='p'>\n");
    spell_scope(&s, 0);
    cm_buffer_print(&s.xml, &s.err, "</process>");
    if (pick(&s, 2))
        spell_drawing(&s);
    cm_buffer_print(&s.xml, &s.err, "</definitions>");

    cm_error err = {0};
    cm_model model;
    if (cm_parse_model(cm_buffer_text(&s.xml), &(cm_options){.model = "model"}, &(cm_observer){0}, &model,
                       &err)) {
        require_tasks_are_drawn(&model);
        require_run_fits(&s, &model.net);
    } else if (!strstr(err.message, ", line ") && !strstr(err.message, "no <process> with activities")) {
        abort();
    }
    cm_model_free(&model);
    cm_buffer_free(&s.xml);
    return 0;
}
