/* PNML, as ProM, pm4py, WoPeD and PIPE write it: place/transition nets on any number of pages. */
#include <ctype.h>
#include <stdlib.h>

#include "base/notify.h"
#include "base/number.h"
#include "formats/models/readers.h"

#define LONGEST_REFERENCE_CHAIN 100

typedef enum { PLACE, TRANSITION, REFERENCE } node_kind;

typedef struct {
    node_kind kind;
    uint32_t element, index;
} node;

typedef struct {
    const cm_xml *xml;
    uint32_t top; /* the <net> */
    cm_dictionary ids;
    node *nodes;
    cm_net *net;
    const cm_observer *observer;
    cm_error *err;
} reader;

static cm_text without_blanks(cm_text text)
{
    while (text.length && isspace((unsigned char)text.bytes[text.length - 1]))
        text.length--;
    while (text.length && isspace((unsigned char)text.bytes[0]))
        text = cm_text_after(text, 1);
    return text;
}

/* What an annotation such as <name> says. Blanks around it count, unless it is set on a line of its own. */
static cm_text content_of(const reader *r, uint32_t annotation)
{
    uint32_t inner = cm_xml_child(r->xml, annotation, "text");
    if (inner == CM_NO_ID)
        inner = cm_xml_child(r->xml, annotation, "value");
    cm_text text = cm_text_of(cm_xml_text(r->xml, inner == CM_NO_ID ? annotation : inner));
    bool is_laid_out =
        text.length && text.bytes[0] == '\n' && isspace((unsigned char)text.bytes[text.length - 1]);
    return is_laid_out ? without_blanks(text) : text;
}

static uint32_t tokens_of(const reader *r, uint32_t annotation, uint32_t otherwise)
{
    cm_text text = without_blanks(content_of(r, annotation));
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

static bool has(const reader *r, uint32_t element, const char *attribute, const char *value)
{
    return cm_text_equal_folded(cm_text_of(cm_xml_attribute(r->xml, element, attribute)), cm_text_of(value));
}

static bool is_marked_silent(const reader *r, uint32_t transition)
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

static uint32_t add_transition(reader *r, uint32_t element)
{
    uint32_t name = cm_xml_child(r->xml, element, "name");
    cm_text label =
        name == CM_NO_ID ? cm_text_of(cm_xml_attribute(r->xml, element, "id")) : content_of(r, name);
    return label.length == 0 || is_marked_silent(r, element) ? cm_net_add_silent(r->net, r->err)
                                                             : cm_net_add_visible(r->net, label, r->err);
}

static uint32_t add_place(reader *r, uint32_t element)
{
    if (cm_xml_child(r->xml, element, "hlinitialMarking") != CM_NO_ID)
        cm_xml_fail(r->xml, element, r->err, "this is a coloured net; export it as a place/transition net");
    return cm_net_add_place(r->net, tokens_of(r, cm_xml_child(r->xml, element, "initialMarking"), 0),
                            tokens_of(r, cm_xml_child(r->xml, element, "finalMarking"), 0), r->err);
}

static bool is_on_a_page(const reader *r, uint32_t element, const char *name)
{
    uint32_t parent = r->xml->elements[element].parent;
    return cm_xml_is(r->xml, element, name) && (parent == r->top || cm_xml_is(r->xml, parent, "page"));
}

static void add_node(reader *r, uint32_t element)
{
    node own = {REFERENCE, element, CM_NO_ID};
    if (is_on_a_page(r, element, "place"))
        own = (node){PLACE, element, add_place(r, element)};
    else if (is_on_a_page(r, element, "transition"))
        own = (node){TRANSITION, element, add_transition(r, element)};
    else if (!is_on_a_page(r, element, "referencePlace") && !is_on_a_page(r, element, "referenceTransition"))
        return;
    uint32_t id = cm_xml_add_id(r->xml, element, &r->ids, r->err);
    if (id != CM_NO_ID)
        r->nodes[id] = own;
}

/* The place or transition that an attribute names. NULL on failure. */
static const node *follow(const reader *r, uint32_t element, const char *attribute)
{
    uint32_t id = cm_xml_follow(r->xml, element, attribute, &r->ids, r->err);
    for (size_t hops = 0; cm_ok(r->err) && r->nodes[id].kind == REFERENCE; hops++) {
        if (hops == LONGEST_REFERENCE_CHAIN)
            cm_xml_fail(r->xml, element, r->err, "the references from here lead to no place or transition");
        id = cm_xml_follow(r->xml, r->nodes[id].element, "ref", &r->ids, r->err);
    }
    return cm_ok(r->err) ? &r->nodes[id] : NULL;
}

static cm_text type_of_arc(const reader *r, uint32_t arc)
{
    uint32_t type = cm_xml_child(r->xml, arc, "type");
    const cm_text spellings[] = {content_of(r, cm_xml_child(r->xml, arc, "arctype")), content_of(r, type),
                                 cm_text_of(cm_xml_attribute(r->xml, type, "value")),
                                 cm_text_of(cm_xml_attribute(r->xml, arc, "type"))};
    for (size_t i = 0; i < CM_COUNT_OF(spellings); i++)
        if (without_blanks(spellings[i]).length)
            return without_blanks(spellings[i]);
    return cm_text_of("normal");
}

static bool add_arc(reader *r, uint32_t element)
{
    const node *source = follow(r, element, "source"), *target = follow(r, element, "target");
    if (!source || !target)
        return false;
    if (source->kind == target->kind)
        return cm_xml_fail(r->xml, element, r->err, "this arc does not join a place and a transition");
    cm_text type = type_of_arc(r, element);
    if (!cm_text_equal_folded(type, cm_text_of("normal")))
        return cm_xml_fail(r->xml, element, r->err,
                           "this arc is of the type %s, and casemill checks against normal "
                           "arcs only",
                           cm_show(type).text);
    uint32_t weight = tokens_of(r, cm_xml_child(r->xml, element, "inscription"), 1);
    if (weight)
        cm_net_add_arc(r->net,
                       source->kind == PLACE ? (cm_arc){target->index, source->index, weight, CM_INPUT}
                                             : (cm_arc){source->index, target->index, weight, CM_OUTPUT},
                       r->err);
    return cm_ok(r->err);
}

/* Whether it has any tokens: ProM writes a marking of none where it knows no final one. */
static bool read_final_marking(reader *r, uint32_t marking)
{
    bool any = false;
    CM_FOR_XML_CHILDREN (element, r->xml, marking) {
        const node *place = cm_xml_is(r->xml, element, "place") ? follow(r, element, "idref") : NULL;
        uint32_t tokens = place ? tokens_of(r, element, 1) : 0;
        if (!tokens)
            continue;
        if (place->kind != PLACE)
            return cm_xml_fail(r->xml, element, r->err, "this marks a transition, not a place");
        r->net->places[place->index].final = tokens;
        any = true;
    }
    return any;
}

static void read_final_markings(reader *r)
{
    uint32_t markings = cm_xml_child(r->xml, r->top, "finalmarkings"), count = 0;
    CM_FOR_XML_CHILDREN (marking, r->xml, markings)
        if (read_final_marking(r, marking) && ++count > 1)
            cm_xml_fail(
                r->xml, marking, r->err,
                "this is a second final marking; keep one, or lead each to a common place by a silent "
                "transition");
}

/* With no token given, a workflow net has one on the only place that nothing leads to, or away from. */
static bool settle_marking(reader *r, bool final)
{
    const char *which = final ? "final" : "initial", *lacking = final ? "outgoing" : "incoming";
    size_t candidates = 0, id = 0;
    for (size_t i = 0; i < r->ids.count; i++) {
        const cm_place *place = r->nodes[i].kind == PLACE ? &r->net->places[r->nodes[i].index] : NULL;
        if (place && (final ? place->producers.count && !place->consumers.count
                            : place->consumers.count && !place->producers.count)) {
            candidates++;
            id = i;
        }
    }
    for (size_t p = 0; p < r->net->place_count; p++)
        if (final ? r->net->places[p].final : r->net->places[p].initial)
            return true;
    if (candidates != 1)
        return cm_fail(r->err,
                       "%s gives no %s marking, and has %zu places without %s arcs where one would tell it; "
                       "add %s",
                       r->xml->name, which, candidates, lacking,
                       final ? "<finalmarkings>" : "<initialMarking>");
    cm_place *place = &r->net->places[r->nodes[id].index];
    *(final ? &place->final : &place->initial) = 1;
    cm_notify(r->observer, "%s gives no %s marking; using one token on %s, the only place without %s arcs",
              r->xml->name, which, cm_show(cm_dictionary_text(&r->ids, id)).text, lacking);
    return true;
}

static bool read_net(reader *r)
{
    for (uint32_t element = r->top; element < r->xml->count && cm_ok(r->err); element++)
        add_node(r, element);
    for (uint32_t element = r->top; element < r->xml->count && cm_ok(r->err); element++)
        if (is_on_a_page(r, element, "arc"))
            add_arc(r, element);
    read_final_markings(r);
    if (cm_ok(r->err) && r->net->transition_count == 0)
        return cm_xml_fail(r->xml, r->top, r->err, "this net has no transitions");
    return cm_net_seal(r->net, r->err) && settle_marking(r, false) && settle_marking(r, true);
}

bool cm_read_pnml(const cm_xml *xml, const cm_observer *observer, cm_net *net, cm_error *err)
{
    reader r = {.xml = xml,
                .top = cm_xml_only_child(xml, 0, "net", err),
                .net = net,
                .observer = observer,
                .err = err};
    r.nodes = cm_allocate(xml->count, sizeof *r.nodes, err);
    bool ok = cm_ok(err) && read_net(&r);
    cm_dictionary_free(&r.ids);
    free(r.nodes);
    return ok;
}
