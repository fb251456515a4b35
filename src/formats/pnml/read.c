/* PNML, as ProM, pm4py, WoPeD and PIPE write it: place/transition nets on any number of pages. */
#include <ctype.h>
#include <stdlib.h>

#include "base/number.h"
#include "formats/pnml/reader.h"

#define LONGEST_REFERENCE_CHAIN 100

static cm_text without_blanks(cm_text text)
{
    while (text.length && isspace((unsigned char)text.bytes[text.length - 1]))
        text.length--;
    while (text.length && isspace((unsigned char)text.bytes[0]))
        text = cm_text_after(text, 1);
    return text;
}

cm_text cm_pnml_content(const cm_pnml_reader *r, uint32_t annotation)
{
    uint32_t inner = cm_xml_child(r->xml, annotation, "text");
    if (inner == CM_NO_ID)
        inner = cm_xml_child(r->xml, annotation, "value");
    cm_text text = cm_text_of(cm_xml_text(r->xml, inner == CM_NO_ID ? annotation : inner));
    bool is_laid_out =
        text.length && text.bytes[0] == '\n' && isspace((unsigned char)text.bytes[text.length - 1]);
    return is_laid_out ? without_blanks(text) : text;
}

uint32_t cm_pnml_tokens(const cm_pnml_reader *r, uint32_t annotation, uint32_t otherwise)
{
    cm_text text = without_blanks(cm_pnml_content(r, annotation));
    if (text.length == 0)
        return otherwise;
    static const char colour[] = "Default,"; /* PIPE names the one colour of its tokens */
    size_t at = strncmp(text.bytes, colour, strlen(colour)) == 0 ? strlen(colour) : 0, first = at;
    uint32_t tokens = 0;
    for (; at < text.length && isdigit((unsigned char)text.bytes[at]) && tokens <= CM_MAX_TOKENS; at++)
        tokens = tokens * 10 + (uint32_t)(text.bytes[at] - '0');
    if (at == first || at < text.length || tokens > CM_MAX_TOKENS)
        cm_xml_fail(r->xml, annotation, r->err, "%s is not a number of tokens from 0 to %s",
                    cm_show(text).text, cm_show_count(CM_MAX_TOKENS).text);
    return tokens;
}

static bool has(const cm_pnml_reader *r, uint32_t element, const char *attribute, const char *value)
{
    return cm_text_equal_folded(cm_text_of(cm_xml_attribute(r->xml, element, attribute)), cm_text_of(value));
}

static bool is_marked_silent(const cm_pnml_reader *r, uint32_t transition)
{
    CM_FOR_XML_CHILDREN (child, r->xml, transition) {
        if (has(r, child, "activity", "$invisible$"))
            return true;
        CM_FOR_XML_CHILDREN (property, r->xml, child)
            if (has(r, property, "key", "invisible") && strcmp(cm_xml_text(r->xml, property), "true") == 0)
                return true;
    }
    return has(r, transition, "invisible", "true");
}

static uint32_t add_transition(cm_pnml_reader *r, uint32_t element)
{
    uint32_t name = cm_xml_child(r->xml, element, "name");
    cm_text label =
        name == CM_NO_ID ? cm_text_of(cm_xml_attribute(r->xml, element, "id")) : cm_pnml_content(r, name);
    bool silent = cm_is_silenced(r->source, element, label, r->err) || label.length == 0 ||
                  is_marked_silent(r, element);
    return silent ? cm_net_add_silent(r->net, r->err) : cm_net_add_visible(r->net, label, r->err);
}

static uint32_t add_place(cm_pnml_reader *r, uint32_t element)
{
    if (cm_xml_child(r->xml, element, "hlinitialMarking") != CM_NO_ID)
        cm_xml_fail(r->xml, element, r->err, "this is a coloured net; export it as a place/transition net");
    return cm_net_add_place(r->net, cm_pnml_tokens(r, cm_xml_child(r->xml, element, "initialMarking"), 0),
                            cm_pnml_tokens(r, cm_xml_child(r->xml, element, "finalMarking"), 0), r->err);
}

/* WoPeD refines a transition by a page of the same id, which holds a net of its own. */
static bool is_subprocess_page(const cm_pnml_reader *r, uint32_t element)
{
    return cm_xml_is(r->xml, element, "page") && cm_xml_child(r->xml, element, "net") != CM_NO_ID;
}

static bool is_in_subprocess(const cm_pnml_reader *r, uint32_t element)
{
    uint32_t parent = r->xml->elements[element].parent;
    return cm_xml_is(r->xml, parent, "net") && cm_xml_is(r->xml, r->xml->elements[parent].parent, "page");
}

/* That net repeats the places before and after the transition. */
static bool repeats_outer_place(const cm_pnml_reader *r, uint32_t element)
{
    uint32_t id = cm_dictionary_find(&r->ids, cm_text_of(cm_xml_attribute(r->xml, element, "id")));
    return id != CM_NO_ID && r->nodes[id].kind == CM_PNML_PLACE && cm_xml_is(r->xml, element, "place");
}

static bool is_refined(const cm_pnml_reader *r, uint32_t transition)
{
    return cm_dictionary_find(&r->refined, cm_text_of(cm_xml_attribute(r->xml, transition, "id"))) !=
           CM_NO_ID;
}

static bool is_on_a_page(const cm_pnml_reader *r, uint32_t element, const char *name)
{
    uint32_t parent = r->xml->elements[element].parent;
    return cm_xml_is(r->xml, element, name) &&
           (parent == r->top || cm_xml_is(r->xml, parent, "page") || is_in_subprocess(r, element));
}

static void add_node(cm_pnml_reader *r, uint32_t element)
{
    cm_pnml_node own = {CM_PNML_REFERENCE, element, CM_NO_ID};
    if (is_on_a_page(r, element, "place"))
        own = (cm_pnml_node){CM_PNML_PLACE, element, add_place(r, element)};
    else if (is_on_a_page(r, element, "transition") && is_refined(r, element))
        own.kind = CM_PNML_SUBPROCESS;
    else if (is_on_a_page(r, element, "transition"))
        own = (cm_pnml_node){CM_PNML_TRANSITION, element, add_transition(r, element)};
    else if (!is_on_a_page(r, element, "referencePlace") && !is_on_a_page(r, element, "referenceTransition"))
        return;
    uint32_t id = cm_xml_add_id(r->xml, element, &r->ids, r->err);
    if (id != CM_NO_ID)
        r->nodes[id] = own;
}

const cm_pnml_node *cm_pnml_follow(const cm_pnml_reader *r, uint32_t element, const char *attribute)
{
    uint32_t id = cm_xml_follow(r->xml, element, attribute, &r->ids, r->err);
    for (size_t hops = 0; cm_ok(r->err) && r->nodes[id].kind == CM_PNML_REFERENCE; hops++) {
        if (hops == LONGEST_REFERENCE_CHAIN)
            cm_xml_fail(r->xml, element, r->err, "the references from here lead to no place or transition");
        id = cm_xml_follow(r->xml, r->nodes[id].element, "ref", &r->ids, r->err);
    }
    return cm_ok(r->err) ? &r->nodes[id] : NULL;
}

static cm_text type_of_arc(const cm_pnml_reader *r, uint32_t arc)
{
    uint32_t type = cm_xml_child(r->xml, arc, "type");
    const cm_text spellings[] = {cm_pnml_content(r, cm_xml_child(r->xml, arc, "arctype")),
                                 cm_pnml_content(r, type),
                                 cm_text_of(cm_xml_attribute(r->xml, type, "value")),
                                 cm_text_of(cm_xml_attribute(r->xml, arc, "type"))};
    for (size_t i = 0; i < CM_COUNT_OF(spellings); i++)
        if (without_blanks(spellings[i]).length)
            return without_blanks(spellings[i]);
    return cm_text_of("normal");
}

static bool add_arc(cm_pnml_reader *r, uint32_t element)
{
    const cm_pnml_node *source = cm_pnml_follow(r, element, "source"),
                       *target = cm_pnml_follow(r, element, "target");
    if (!source || !target)
        return false;
    if (source->kind == CM_PNML_SUBPROCESS || target->kind == CM_PNML_SUBPROCESS)
        return true;
    if (source->kind == target->kind)
        return cm_xml_fail(r->xml, element, r->err, "this arc does not join a place and a transition");
    cm_text type = type_of_arc(r, element);
    if (!cm_text_equal_folded(type, cm_text_of("normal")))
        return cm_xml_fail(r->xml, element, r->err,
                           "this arc is of the type %s, and casemill checks against normal "
                           "arcs only",
                           cm_show(type).text);
    uint32_t weight = cm_pnml_tokens(r, cm_xml_child(r->xml, element, "inscription"), 1);
    if (weight)
        cm_net_add_arc(r->net,
                       source->kind == CM_PNML_PLACE
                           ? (cm_arc){target->index, source->index, weight, CM_INPUT}
                           : (cm_arc){source->index, target->index, weight, CM_OUTPUT},
                       r->err);
    return cm_ok(r->err);
}

static bool read_net(cm_pnml_reader *r)
{
    for (uint32_t element = r->top; element < r->xml->count && cm_ok(r->err); element++)
        if (is_subprocess_page(r, element))
            cm_dictionary_add(&r->refined, cm_text_of(cm_xml_attribute(r->xml, element, "id")), r->err);
    for (uint32_t element = r->top; element < r->xml->count && cm_ok(r->err); element++)
        if (!is_in_subprocess(r, element))
            add_node(r, element);
    for (uint32_t element = r->top; element < r->xml->count && cm_ok(r->err); element++)
        if (is_in_subprocess(r, element) && !repeats_outer_place(r, element))
            add_node(r, element);
    for (uint32_t element = r->top; element < r->xml->count && cm_ok(r->err); element++)
        if (is_on_a_page(r, element, "arc"))
            add_arc(r, element);
    if (cm_ok(r->err) && r->net->transition_count == 0)
        return cm_xml_fail(r->xml, r->top, r->err, "this net has no transitions");
    return cm_ok(r->err) && cm_pnml_settle_markings(r) && cm_net_seal(r->net, r->err);
}

bool cm_read_pnml(const cm_model_source *source, cm_net *net, cm_error *err)
{
    const cm_xml *xml = source->xml;
    cm_pnml_reader r = {
        .source = source, .xml = xml, .top = cm_xml_only_child(xml, 0, "net", err), .net = net, .err = err};
    r.nodes = cm_allocate(xml->count, sizeof *r.nodes, err);
    bool ok = cm_ok(err) && read_net(&r);
    cm_dictionary_free(&r.ids);
    cm_dictionary_free(&r.refined);
    free(r.nodes);
    return ok;
}
