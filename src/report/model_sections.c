#include "report/model_sections.h"

#include <math.h>
#include <stdlib.h>

#include "base/json.h"
#include "base/strongest.h"
#include "report/json.h"

#define DRAWN_FLOWS 600
#define DEVIATING_ACTIVITIES 500
#define DEVIATING_VARIANTS 40
#define MOVES_OF_A_VARIANT 100
#define INSERTIONS 500

static bool is_drawn(const cm_diagram *diagram)
{
    return diagram->flow_count <= DRAWN_FLOWS && diagram->element_count <= DRAWN_FLOWS;
}

static json_t *element_json(const cm_element *element)
{
    static const char *const kinds[] = {
        [CM_ELEMENT_START] = "start",       [CM_ELEMENT_END] = "end",
        [CM_ELEMENT_TASK] = "task",         [CM_ELEMENT_EXCLUSIVE] = "exclusive",
        [CM_ELEMENT_PARALLEL] = "parallel", [CM_ELEMENT_INCLUSIVE] = "inclusive"};
    return json_pack("{ss so}", "kind", kinds[element->kind], "name",
                     element->label.length ? cm_page_name_value(element->label) : json_string(""));
}

static json_t *flow_json(const cm_flow *flow)
{
    return json_pack("{si si so}", "source", (int)flow->source, "target", (int)flow->target, "weight",
                     cm_json_count(flow->weight));
}

json_t *cm_diagram_section(const cm_diagram *diagram)
{
    json_t *elements = json_array(), *flows = json_array();
    for (size_t e = 0; is_drawn(diagram) && e < diagram->element_count; e++)
        cm_json_append(&elements, element_json(&diagram->elements[e]));
    for (size_t f = 0; is_drawn(diagram) && f < diagram->flow_count; f++)
        cm_json_append(&flows, flow_json(&diagram->flows[f]));
    return json_pack("{so so so}", "elements", elements, "flows", flows, "size",
                     cm_json_count(diagram->flow_count));
}

json_t *cm_model_section(const cm_diagram *diagram, json_t *quality)
{
    json_t *section = cm_diagram_section(diagram);
    if (json_object_set(section, "quality", quality) == 0)
        return section;
    json_decref(section);
    return NULL;
}

static json_t *counts_json(json_t *name, uint64_t matched, uint64_t skipped, uint64_t inserted)
{
    return json_pack("{so* so so so}", "name", name, "matched", cm_json_count(matched), "skipped",
                     cm_json_count(skipped), "inserted", cm_json_count(inserted));
}

/* By element. What is inserted at one comes right after it. */
static json_t *uses_json(const cm_conformance *result, const cm_diagram *diagram)
{
    json_t *uses = json_array();
    for (size_t e = 0; is_drawn(diagram) && e < diagram->element_count; e++) {
        cm_transition_use use = {.inserted_after = e == CM_DIAGRAM_START ? result->inserted_at_start : 0};
        if (diagram->elements[e].kind == CM_ELEMENT_TASK)
            use = result->transitions[diagram->elements[e].origin];
        cm_json_append(&uses, counts_json(NULL, use.matched, use.skipped, use.inserted_after));
    }
    return uses;
}

/* The element of each transition that is a task, or NULL. Release it with free(). */
static uint32_t *elements_of_transitions(const cm_net *net, const cm_diagram *diagram, cm_error *err)
{
    uint32_t *elements = cm_allocate(net->transition_count, sizeof *elements, err);
    for (uint32_t e = 0; elements && e < diagram->element_count; e++)
        if (diagram->elements[e].kind == CM_ELEMENT_TASK)
            elements[diagram->elements[e].origin] = e;
    return elements;
}

/* Appends a cm_weighted for each inserted move. Its key has the element that came before in the upper half,
 * and the log's activity in the lower. */
static void list_insertions(const cm_conformance *result, const cm_diagram *diagram, cm_buffer *moves,
                            cm_error *err)
{
    uint32_t *element_of = elements_of_transitions(result->net, diagram, err);
    for (size_t v = 0; v < result->log->variant_count && cm_ok(err); v++) {
        uint64_t after = CM_DIAGRAM_START;
        for (cm_aligned_step step = {0}; cm_next_aligned_step(result, v, &step);) {
            cm_weighted move = {result->log->variants[v].cases, after << 32 | step.event};
            if (step.kind == CM_MOVE_INSERTED)
                (void)cm_buffer_append(moves, &move, sizeof move, err);
            else
                after = element_of[step.transition];
        }
    }
    free(element_of);
}

/* The most frequent pairs of an inserted activity and the element after which it comes. */
static json_t *insertions_json(const cm_conformance *result, const cm_diagram *diagram)
{
    cm_error err = {0};
    cm_buffer moves = {0};
    if (is_drawn(diagram))
        list_insertions(result, diagram, &moves, &err);
    cm_weighted items[INSERTIONS];
    cm_strongest most = {.items = items, .limit = INSERTIONS};
    cm_strongest_offer_sums(&most, (cm_weighted *)moves.bytes, moves.length / sizeof(cm_weighted));
    cm_buffer_free(&moves);
    cm_strongest_sort_by_key(&most);

    json_t *rows = cm_ok(&err) ? json_array() : NULL;
    for (size_t i = 0; i < most.count; i++)
        cm_json_append(&rows, json_pack("{so so so}", "after", cm_json_count(items[i].key >> 32), "name",
                                        cm_page_name_value(result->log->activities[(uint32_t)items[i].key]),
                                        "count", cm_json_count(items[i].weight)));
    return rows;
}

static json_t *activities_json(const cm_conformance *result)
{
    cm_weighted items[DEVIATING_ACTIVITIES];
    cm_strongest worst = {.items = items, .limit = DEVIATING_ACTIVITIES};
    uint64_t deviating = 0;
    for (size_t i = 0; i < result->deviation_count; i++) {
        uint64_t count = result->deviations[i].skipped + result->deviations[i].inserted;
        cm_strongest_offer(&worst, count, i);
        deviating += count > 0;
    }
    json_t *rows = json_array();
    for (size_t i = 0; i < worst.count; i++) {
        const cm_deviation *row = &result->deviations[items[i].key];
        cm_json_append(
            &rows, counts_json(cm_page_name_value(row->activity), row->matched, row->skipped, row->inserted));
    }
    return json_pack("{so so}", "rows", rows, "omitted", cm_json_count(deviating - worst.count));
}

static json_t *variant_json(const cm_conformance *result, size_t index)
{
    static const char *const kinds[] = {
        [CM_MOVE_MATCHED] = "matched", [CM_MOVE_SKIPPED] = "skipped", [CM_MOVE_INSERTED] = "inserted"};
    cm_verdict verdict = cm_verdict_of(result, index);
    json_t *moves = json_array();
    for (cm_aligned_step step = {0};
         step.moves_done < MOVES_OF_A_VARIANT && cm_next_aligned_step(result, index, &step);)
        cm_json_append(&moves, json_pack("[so]", kinds[step.kind], cm_page_name_value(step.activity)));
    return json_pack("{so so so so so}", "rank", cm_json_count(index + 1), "cases",
                     cm_json_count(result->log->variants[index].cases), "cost", cm_json_count(verdict.cost),
                     "length", cm_json_count(verdict.move_count), "moves", moves);
}

static json_t *variants_json(const cm_conformance *result)
{
    json_t *rows = json_array();
    uint64_t count = result->log->variant_count, shown = 0;
    for (size_t v = 0; v < count && shown < DEVIATING_VARIANTS; v++) {
        if (cm_verdict_of(result, v).cost) {
            cm_json_append(&rows, variant_json(result, v));
            shown++;
        }
    }
    return json_pack("{so so}", "rows", rows, "omitted",
                     cm_json_count(count - result->fitting_variants - result->unaligned_variants - shown));
}

json_t *cm_conformance_section(const cm_conformance *result, const cm_diagram *diagram, const char *model)
{
    const cm_json_member members[] = {
        {"model", cm_page_name_value(cm_text_of(model))},
        {"fitting", cm_json_count(result->fitting_cases)},
        {"unaligned", cm_json_count(result->unaligned_cases)},
        {"cost", cm_json_count(result->cost)},
        {"fitness", cm_json_fraction(cm_alignment_fitness(result))},
        {"tokenFitness", cm_json_fraction(cm_token_fitness(result->tokens))},
        {"precision", cm_json_fraction(cm_precision(result))},
        {"diagram", cm_diagram_section(diagram)},
        {"uses", uses_json(result, diagram)},
        {"insertions", insertions_json(result, diagram)},
        {"activities", activities_json(result)},
        {"variants", variants_json(result)},
    };
    return cm_json_object(members, CM_COUNT_OF(members));
}
