#include "report/conformance_section.h"

#include <stdlib.h>

#include "base/json.h"
#include "base/strongest.h"
#include "report/json.h"
#include "report/model_sections.h"
#include "report/report.h"

#define DEVIATING_ACTIVITIES 500
#define DEVIATING_VARIANTS 40
#define MOVES_OF_A_VARIANT 100
#define INSERTIONS 500

/* The elements that the page draws: those of the net's diagram, or the shapes of the model's own drawing. */
typedef struct {
    json_t *json;
    size_t count; /* 0 if it is too large to draw */
    uint32_t start;
    uint32_t *element_of; /* by visible transition */
} picture;

static void draw_net(const cm_net *net, picture *p, cm_error *err)
{
    cm_diagram diagram;
    if (cm_net_diagram(net, &diagram, err)) {
        p->json = cm_diagram_section(&diagram);
        p->count = json_array_size(json_object_get(p->json, "elements"));
        p->start = CM_DIAGRAM_START;
        for (uint32_t e = 0; e < diagram.element_count; e++)
            if (diagram.elements[e].kind == CM_ELEMENT_TASK)
                p->element_of[diagram.elements[e].origin] = e;
    }
    cm_diagram_free(&diagram);
}

/* A process without a start event gets one after the shapes, which is not drawn. */
static void take_drawing(const cm_net *net, json_t *drawing, picture *p)
{
    json_t *start = json_object_get(drawing, "start");
    p->json = json_incref(drawing);
    p->count = json_array_size(json_object_get(drawing, "shapes")) + 1;
    p->start = (uint32_t)(start ? (size_t)json_integer_value(start) : p->count - 1);
    for (size_t t = 0; t < net->transition_count; t++)
        p->element_of[t] = net->transitions[t].shape;
}

static json_t *counts_json(json_t *name, uint64_t matched, uint64_t skipped, uint64_t inserted)
{
    return json_pack("{so* so so so}", "name", name, "matched", cm_json_count(matched), "skipped",
                     cm_json_count(skipped), "inserted", cm_json_count(inserted));
}

/* By element. What is inserted at one comes right after it. */
static json_t *uses_json(const cm_conformance *result, const picture *p, cm_error *err)
{
    cm_transition_use *uses = cm_allocate(p->count, sizeof *uses, err);
    if (!uses)
        return NULL;
    for (size_t t = 0; p->count && t < result->net->transition_count; t++) {
        if (result->net->transitions[t].label == CM_SILENT)
            continue;
        uses[p->element_of[t]].matched += result->transitions[t].matched;
        uses[p->element_of[t]].skipped += result->transitions[t].skipped;
        uses[p->element_of[t]].inserted_after += result->transitions[t].inserted_after;
    }
    json_t *array = json_array();
    for (size_t e = 0; e < p->count; e++)
        cm_json_append(&array,
                       counts_json(NULL, uses[e].matched, uses[e].skipped,
                                   e == p->start ? result->inserted_at_start : uses[e].inserted_after));
    free(uses);
    return array;
}

/* Appends a cm_weighted for each inserted move. Its key has the element that came before in the upper half,
 * and the log's activity in the lower. */
static void list_insertions(const cm_conformance *result, const picture *p, cm_buffer *moves, cm_error *err)
{

    for (size_t v = 0; v < result->log->variant_count && cm_ok(err); v++) {
        uint64_t after = p->start;
        for (cm_aligned_step step = {0}; cm_next_aligned_step(result, v, &step);) {
            cm_weighted move = {result->log->variants[v].cases, after << 32 | step.event};
            if (step.kind == CM_MOVE_INSERTED)
                (void)cm_buffer_append(moves, &move, sizeof move, err);
            else
                after = p->element_of[step.transition];
        }
    }
}

/* The most frequent pairs of an inserted activity and the element after which it comes. */
static json_t *insertions_json(const cm_conformance *result, const picture *p, cm_error *err)
{
    cm_buffer moves = {0};
    if (p->count)
        list_insertions(result, p, &moves, err);
    cm_weighted items[INSERTIONS];
    cm_strongest most = {.items = items, .limit = INSERTIONS};
    cm_strongest_offer_sums(&most, (cm_weighted *)moves.bytes, moves.length / sizeof(cm_weighted));
    cm_buffer_free(&moves);
    cm_strongest_sort_by_key(&most);

    json_t *rows = json_array();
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

static json_t *section_json(const cm_conformance *result, const picture *p, bool is_own, const char *model,
                            cm_error *err)
{
    const cm_json_member members[] = {
        {"model", cm_page_name_value(cm_text_of(model))},
        {"fitting", cm_json_count(result->fitting_cases)},
        {"unaligned", cm_json_count(result->unaligned_cases)},
        {"cost", cm_json_count(result->cost)},
        {"fitness", cm_json_fraction(cm_alignment_fitness(result))},
        {"tokenFitness", cm_json_fraction(cm_token_fitness(result->tokens))},
        {"precision", cm_json_fraction(cm_precision(result))},
        {is_own ? "drawing" : "diagram", json_incref(p->json)},
        {"uses", uses_json(result, p, err)},
        {"insertions", insertions_json(result, p, err)},
        {"activities", activities_json(result)},
        {"variants", variants_json(result)},
    };
    return cm_json_object(members, CM_COUNT_OF(members));
}

bool cm_report_add_conformance(json_t *sections, const cm_conformance *result, json_t *drawing,
                               const char *model, cm_error *err)
{
    picture p = {.element_of = cm_allocate(result->net->transition_count, sizeof *p.element_of, err)};
    if (p.element_of && drawing)
        take_drawing(result->net, drawing, &p);
    else if (p.element_of)
        draw_net(result->net, &p, err);
    if (cm_ok(err))
        cm_report_add_section(sections, "conformance", section_json(result, &p, drawing != NULL, model, err),
                              err);
    json_decref(p.json);
    free(p.element_of);
    return cm_ok(err);
}
