#include "report/report.h"

#include "ask/panel.h"
#include "ask/question.h"
#include "commands/explore/draft.h"
#include "commands/explore/routes.h"
#include "commands/mine/models.h"
#include "options/words.h"
#include "report/table_sections.h"

typedef struct {
    bool variants, people, conformance;
} parts;

static parts read_parts(const cm_inquiry *inquiry, cm_error *err)
{
    parts wanted = {0};
    cm_words names = {0};
    cm_inquiry_words(inquiry, "parts", &names, err);
    for (size_t i = 0; i < names.count; i++)
        if (strcmp(names.items[i], "variants") == 0)
            wanted.variants = true;
        else if (strcmp(names.items[i], "people") == 0)
            wanted.people = true;
        else if (strcmp(names.items[i], "conformance") == 0)
            wanted.conformance = true;
        else
            cm_error_set(err, CM_USAGE, "the parts are variants, people and conformance");
    cm_words_free(&names);
    return wanted;
}

static void list_tables(const cm_options *options, parts wanted, cm_words *tables, cm_error *err)
{
    const char *const names[] = {"dfg",
                                 "times",
                                 "rework",
                                 wanted.variants || options->miners ? "variants" : NULL,
                                 wanted.people ? "handover" : NULL,
                                 wanted.people ? "resource-activities" : NULL};
    for (size_t i = 0; i < CM_COUNT_OF(names); i++)
        if (names[i])
            cm_words_add(tables, names[i], err);
    cm_tables_asked_for(options, tables, err);
}

static bool add_models(cm_job *job, cm_answer *answer, cm_error *err)
{
    cm_discovery models = {0};
    if (cm_discover_models(job, &answer->findings, &models, err) && job->team.rank == 0)
        cm_write_models(&models, NULL, answer->sections, err);
    answer->findings.models = NULL;
    cm_discovery_free(&models);
    return cm_ok(err);
}

static void write_data(cm_inquiry *inquiry, cm_answer *answer, cm_error *err)
{
    static const cm_spool no_rows = {0};
    cm_totals *totals = &answer->totals;
    const cm_spool **tables[] = {&totals->variants, &totals->handovers, &totals->resource_activities};
    for (size_t i = 0; i < CM_COUNT_OF(tables); i++)
        *tables[i] = *tables[i] ? *tables[i] : &no_rows;
    if (!cm_report_add_tables(answer, err))
        return;
    json_object_update(answer->sections, inquiry->loan.sections);
    cm_page_open(&inquiry->json, '{');
    cm_report_data(&inquiry->json, &answer->findings, answer->sections);
    cm_inquiry_close_object(inquiry);
}

bool cm_route_report(cm_inquiry *inquiry, cm_error *err)
{
    const parts wanted = read_parts(inquiry, err);
    if (!cm_inquiry_turn_to(inquiry, CM_MINE, err) ||
        (wanted.conformance && !cm_inquiry_add_conformance(inquiry, err)))
        return false;
    const cm_options *options = inquiry->options;
    cm_words tables = {0};
    cm_mined mined = {0};
    list_tables(options, wanted, &tables, err);
    const cm_question question = {.options = options,
                                  .tables = &tables,
                                  .variants = options->miners ? CM_ALL_VARIANTS : options->variants,
                                  .may_be_empty = true};
    if (cm_mine(&inquiry->job, &question, &mined, err) && options->miners && mined.answer.totals.cases)
        add_models(&inquiry->job, &mined.answer, err);
    if (cm_ok(err) && cm_inquiry_answers(inquiry))
        write_data(inquiry, &mined.answer, err);
    cm_mined_free(&mined);
    cm_words_free(&tables);
    return cm_ok(err);
}
