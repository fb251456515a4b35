#include <stdlib.h>

#include "base/notify.h"
#include "formats/pnml/reader.h"

#define NAMED_PLACES 6

typedef enum { INITIAL, FINAL } ending;

static uint32_t *tokens_at(const cm_pnml_reader *r, uint32_t place, ending end)
{
    return end == FINAL ? &r->net->places[place].final : &r->net->places[place].initial;
}

static bool is_marked(const cm_pnml_reader *r, ending end)
{
    for (uint32_t p = 0; p < r->net->place_count; p++)
        if (*tokens_at(r, p, end))
            return true;
    return false;
}

static void clear_marking(const cm_pnml_reader *r, ending end)
{
    for (uint32_t p = 0; p < r->net->place_count; p++)
        *tokens_at(r, p, end) = 0;
}

/* By id, or else by name. CM_NO_ID on failure. */
static uint32_t place_called(const cm_pnml_reader *r, const char *option, const char *word)
{
    cm_text wanted = cm_text_of(word);
    uint32_t id = cm_dictionary_find(&r->ids, wanted), found = CM_NO_ID, count = 0;
    if (id != CM_NO_ID && r->nodes[id].kind == CM_PNML_PLACE)
        return r->nodes[id].index;
    for (const cm_pnml_node *node = r->nodes; node < r->nodes + r->ids.count; node++) {
        if (node->kind == CM_PNML_PLACE &&
            cm_text_equal(cm_pnml_content(r, cm_xml_child(r->xml, node->element, "name")), wanted)) {
            found = node->index;
            count++;
        }
    }
    if (count != 1)
        cm_error_set(r->err, CM_FAILED, "%s %s: %s has %s", option, cm_show(wanted).text, r->xml->name,
                     count ? "several places of that name; give the id of one"
                           : "no place of that id or name");
    return count == 1 ? found : CM_NO_ID;
}

static void mark_named(const cm_pnml_reader *r, ending end, const char *word)
{
    uint32_t place = place_called(r, end == FINAL ? "--final" : "--initial", word);
    if (place != CM_NO_ID)
        ++*tokens_at(r, place, end);
}

/* Several final markings become one, the empty one: a silent transition takes the tokens of each. The token
 * on this place lets only one of them do so. */
static uint32_t add_choice_of_ends(cm_pnml_reader *r)
{
    clear_marking(r, FINAL);
    uint32_t choice = cm_net_add_place(r->net, 1, 0, r->err);
    if (choice != CM_NO_ID)
        r->net->places[choice].is_bookkeeping = true;
    return choice;
}

static uint32_t add_end(cm_pnml_reader *r, uint32_t choice)
{
    uint32_t end = cm_net_add_silent(r->net, r->err);
    cm_net_connect(r->net, end, CM_INPUT, choice, r->err);
    return end;
}

static void mark_named_ends(cm_pnml_reader *r, const cm_words *words)
{
    if (words->count == 1) {
        clear_marking(r, FINAL);
        mark_named(r, FINAL, words->items[0]);
        return;
    }
    uint32_t choice = add_choice_of_ends(r);
    for (size_t i = 0; i < words->count; i++) {
        uint32_t place = place_called(r, "--final", words->items[i]);
        cm_net_connect(r->net, add_end(r, choice), CM_INPUT, place, r->err);
    }
}

/* Its tokens go into the final marking or, unless `end` is CM_NO_ID, into that transition. */
static void read_marking(cm_pnml_reader *r, uint32_t marking, uint32_t end)
{
    CM_FOR_XML_CHILDREN (element, r->xml, marking) {
        const cm_pnml_node *place =
            cm_xml_is(r->xml, element, "place") ? cm_pnml_follow(r, element, "idref") : NULL;
        uint32_t tokens = place ? cm_pnml_tokens(r, element, 1) : 0;
        if (!tokens)
            continue;
        if (place->kind != CM_PNML_PLACE)
            cm_xml_fail(r->xml, element, r->err, "this marks a transition, not a place");
        else if (end == CM_NO_ID)
            r->net->places[place->index].final = tokens;
        else
            cm_net_add_arc(r->net, (cm_arc){end, place->index, tokens, CM_INPUT}, r->err);
    }
}

/* Returns their number. */
static size_t read_final_markings(cm_pnml_reader *r)
{
    uint32_t markings = cm_xml_child(r->xml, r->top, "finalmarkings");
    size_t count = 0;
    CM_FOR_XML_CHILDREN (marking, r->xml, markings)
        count += cm_xml_is(r->xml, marking, "marking");
    uint32_t choice = count > 1 ? add_choice_of_ends(r) : CM_NO_ID;
    CM_FOR_XML_CHILDREN (marking, r->xml, markings)
        if (cm_xml_is(r->xml, marking, "marking"))
            read_marking(r, marking, count > 1 ? add_end(r, choice) : CM_NO_ID);
    return count;
}

/* The places that nothing leads to, or away from. */
typedef struct {
    size_t count;
    uint32_t last; /* an id */
    cm_buffer as_options;
} open_places;

static open_places find_open_places(const cm_pnml_reader *r, ending end)
{
    open_places found = {0};
    bool(*has_arc)[2] = cm_allocate(r->net->place_count, sizeof *has_arc, r->err);
    for (size_t a = 0; has_arc && a < r->net->arc_count; a++)
        has_arc[r->net->arcs[a].place][r->net->arcs[a].side] = true;
    for (uint32_t id = 0; has_arc && id < r->ids.count; id++) {
        if (r->nodes[id].kind != CM_PNML_PLACE)
            continue;
        const bool *sides = has_arc[r->nodes[id].index];
        if (sides[CM_INPUT] == sides[CM_OUTPUT] || sides[CM_OUTPUT] != (end == FINAL))
            continue;
        found.last = id;
        if (++found.count <= NAMED_PLACES)
            cm_buffer_print(&found.as_options, r->err, " --%s %s", end == FINAL ? "final" : "initial",
                            cm_show(cm_dictionary_text(&r->ids, id)).text);
    }
    free(has_arc);
    return found;
}

/* With no token given, a workflow net has one on its only open place. ProM writes a marking of no tokens
 * where it knows no final one, so such a marking counts only where there is no such place. */
static void guess_marking(cm_pnml_reader *r, ending end, bool may_be_empty)
{
    const char *which = end == FINAL ? "final" : "initial", *lacking = end == FINAL ? "outgoing" : "incoming";
    open_places open = find_open_places(r, end);
    if (open.count == 1) {
        *tokens_at(r, r->nodes[open.last].index, end) = 1;
        cm_notify(r->source->observer,
                  "%s gives no %s marking; using one token on %s, the only place without %s arcs",
                  r->xml->name, which, cm_show(cm_dictionary_text(&r->ids, open.last)).text, lacking);
    } else if (open.count && cm_ok(r->err)) {
        cm_error_set(
            r->err, CM_FAILED,
            "%s gives no %s marking, and has %zu places without %s arcs; name those that are meant:%s%s",
            r->xml->name, which, open.count, lacking, open.as_options.bytes,
            open.count > NAMED_PLACES ? " ..." : "");
    } else if (!may_be_empty) {
        cm_error_set(r->err, CM_FAILED,
                     "%s gives no %s marking, and has no place without %s arcs that would tell it; name one "
                     "with --%s PLACE",
                     r->xml->name, which, lacking, which);
    }
    cm_buffer_free(&open.as_options);
}

bool cm_pnml_settle_markings(cm_pnml_reader *r)
{
    const cm_options *options = r->source->options;
    if (options->initial.count)
        clear_marking(r, INITIAL);
    for (size_t i = 0; i < options->initial.count; i++)
        mark_named(r, INITIAL, options->initial.items[i]);
    if (cm_ok(r->err) && !is_marked(r, INITIAL))
        guess_marking(r, INITIAL, false);

    if (options->final.count) {
        mark_named_ends(r, &options->final);
        return cm_ok(r->err);
    }
    size_t given = read_final_markings(r);
    if (cm_ok(r->err) && given <= 1 && !is_marked(r, FINAL))
        guess_marking(r, FINAL, given == 1);
    return cm_ok(r->err);
}
