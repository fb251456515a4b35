#include "ask/question.h"

#include "ask/panel.h"
#include "base/memory.h"

/* Adds the columns that a question needs of its log. A table that no analysis gives, or that the options do
 * not ask for, is wrong usage. */
static bool project(const cm_question *question, cm_projection *projection, cm_error *err)
{
    cm_panel panel = {0};
    return cm_panel_choose(&panel, question->options, question->tables, err) &&
           cm_panel_project(&panel, question->options, projection, err);
}

/* What one rank has seen. */
typedef struct {
    const cm_question *question;
    cm_panel panel;
    uint64_t events, cases, largest_case, open_events;
} pass;

static void count_cases(pass *p, const cm_block *block)
{
    uint32_t largest = 0;
    for (size_t c = 0; c < block->case_count; c++)
        largest = CM_MAX(largest, block->firsts[c + 1] - block->firsts[c]);
    p->open_events = (block->opens ? 0 : p->open_events) + largest;
    p->largest_case = CM_MAX(p->largest_case, p->open_events);
    p->events += block->count;
    p->cases += cm_block_closed(block);
}

static bool take(void *context, const cm_block *block, cm_error *err)
{
    pass *p = context;
    const cm_block_sink sink = p->question->sink;
    count_cases(p, block);
    return cm_panel_add(&p->panel, block, err) && (!sink.take || sink.take(sink.context, block, err));
}

static void sum_up(const pass *p, const cm_log *log, cm_totals *totals)
{
    const cm_team *team = &log->job->team;
    uint64_t sums[] = {p->events, p->cases};
    int64_t largest = (int64_t)p->largest_case;
    cm_team_sum(team, sums, CM_COUNT_OF(sums));
    cm_team_most(team, &largest, 1);
    *totals = (cm_totals){.events = sums[0],
                          .cases = sums[1],
                          .largest_case = (uint64_t)largest,
                          .timed = log->schema.timed,
                          .quality = log->quality};
    log->job->metrics.largest_case = totals->largest_case;
}

static bool begin_answer(cm_log *log, const cm_selection *selection, const cm_question *question,
                         cm_answer *answer, cm_error *err)
{
    answer->space = cm_job_space(log->job, question->is_last ? CM_SHARE_BUCKETS : CM_SHARE_CASES);
    answer->sections = json_object();
    answer->findings = (cm_findings){.options = question->options,
                                     .totals = &answer->totals,
                                     .rows = selection->rows,
                                     .lifecycle = log->rules.lifecycle,
                                     .settings = cm_log_settings(log, question->options, err),
                                     .calendar = selection->calendar_text.bytes,
                                     .files = &log->files.paths,
                                     .rejections = &log->rejections,
                                     .removals = selection->removals,
                                     .removal_count = selection->removal_count};
    if (!answer->sections)
        cm_fail_memory(err);
    return cm_team_agree(&log->job->team, err);
}

static bool run(pass *p, cm_log *log, cm_selection *selection, cm_answer *answer, cm_error *err)
{
    const cm_question *question = p->question;
    const cm_scan scan = {
        {take, p}, cm_panel_parts(&p->panel) | question->parts, .any_rank = !question->sink.take};
    if (!cm_selection_scan(selection, log, scan, err) ||
        (!question->may_be_empty && !cm_selection_check_left(selection, log, err)))
        return false;
    if (question->is_last)
        cm_log_drop_events(log);
    sum_up(p, log, &answer->totals);
    return begin_answer(log, selection, question, answer, err) && cm_panel_finish(&p->panel, answer, err);
}

bool cm_ask(cm_log *log, cm_selection *selection, const cm_question *question, cm_answer *answer,
            cm_error *err)
{
    cm_job *job = log->job;
    const cm_analysis_plan plan = {.options = question->options,
                                   .observer = &job->observer,
                                   .schema = &log->schema,
                                   .calendar = selection->calendar,
                                   .rows = log->rows.read,
                                   .variants = question->variants,
                                   .budget = job->memory,
                                   .space = cm_job_space(job, CM_SHARE_ANALYSES)};
    pass p = {.question = question};
    if (cm_panel_choose(&p.panel, question->options, question->tables, err))
        cm_panel_open(&p.panel, &plan, err);
    const bool answered = cm_team_agree(&job->team, err) && run(&p, log, selection, answer, err);
    cm_panel_close(&p.panel);
    return answered;
}

bool cm_mine(cm_job *job, const cm_question *question, cm_mined *mined, cm_error *err)
{
    cm_projection projection = {0};
    project(question, &projection, err);
    const bool loaded = cm_selection_load(&mined->selection, job, &projection, &mined->log, err);
    cm_projection_free(&projection);
    return loaded && cm_ask(&mined->log, &mined->selection, question, &mined->answer, err);
}

void cm_mined_free(cm_mined *mined)
{
    /* Only now does the answer have all its tables. */
    const cm_loan *loan = mined->log.job ? mined->log.job->loan : NULL;
    if (loan && loan->types)
        cm_answer_list_types(&mined->answer, loan->types);
    cm_answer_free(&mined->answer);
    cm_selection_free(&mined->selection);
    cm_log_free(&mined->log);
}
