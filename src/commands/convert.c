/* casemill convert */
#include "base/notify.h"
#include "base/number.h"
#include "convert/export.h"

#include "commands/commands.h"
#include "files/output.h"
#include "formats/table.h"
#include "select/selection.h"

/* While the cases are scanned, the sort fills a quarter of this. It takes the rest once their records are
 * gone. */
#define SHARE_OF_SORT 55

static bool (*const writers[])(cm_export *export, cm_error *err) = {[CM_FORMAT_CSV] = cm_export_csv,
                                                                    [CM_FORMAT_XES] = cm_export_xes,
                                                                    [CM_FORMAT_STORE] = cm_export_store,
                                                                    [CM_FORMAT_PARQUET] = cm_export_parquet};

typedef struct {
    cm_job *job;
    cm_input_format format;
    cm_selection selection;
    cm_log log;

    cm_export export;
} conversion;

static bool check_output(conversion *c, cm_error *err)
{
    const cm_options *options = c->job->options;
    if (cm_export_format(options->output, &c->format, err) && c->job->team.rank == 0)
        cm_output_check(options, CM_OUTPUT_FILE, err);
    if (cm_ok(err) && options->sort == CM_SORT_TIME && !cm_formats[c->format].table)
        cm_notify(
            &c->job->observer,
            "this format keeps a case's events together, so --sort time orders the cases by their starts");
    return cm_team_agree(&c->job->team, err);
}

static bool load(conversion *c, cm_error *err)
{
    if (!cm_selection_load(&c->selection, c->job, &(cm_projection){.positions = true}, &c->log, err))
        return false;
    if (c->job->options->sort == CM_SORT_TIME && !c->log.schema.timed)
        return cm_fail_usage(err, "--sort time needs times, but the log has none");
    return true;
}

static bool put_in_order(conversion *c, cm_error *err)
{
    cm_job *job = c->job;
    cm_export_plan plan = {.format = c->format,
                           .space = cm_job_space(job, SHARE_OF_SORT),
                           .options = job->options,
                           .observer = &job->observer,
                           .schema = &c->log.schema,
                           .input_bytes = c->log.files.size,
                           .timed = c->log.schema.timed};
    const cm_scan scan = {cm_export_sink(&c->export), CM_EXPORT_PARTS, .any_rank = true};
    cm_export_init(&c->export, plan, err);
    if (!cm_team_agree(&job->team, err) || !cm_selection_scan(&c->selection, &c->log, scan, err) ||
        !(job->loan || cm_selection_check_left(&c->selection, &c->log, err)))
        return false;
    cm_log_drop_events(&c->log);
    if (job->scratch.spilled_bytes)
        cm_job_warn_of_scratch(job);
    cm_team_enter(&job->team, CM_PHASE_WRITING);
    return cm_export_finish(&c->export, err);
}

/* The file has no place for these, and rows must not vanish without a word. */
static void tell_losses(const conversion *c, cm_buffer *text, cm_error *err)
{
    cm_error first = {0};
    for (const cm_removal *r = c->selection.removals; r < c->selection.removals + c->selection.removal_count;
         r++)
        cm_buffer_print(text, err, "%s removed %s events.\n", r->what, cm_show_count(r->events).text);
    if (c->log.rows.rejected && cm_remarks_first(&c->log.rejections, &c->log.files, &first, err))
        cm_buffer_print(text, err, "Bad rows left out: %s, which casemill mine lists. The first is %s\n",
                        cm_show_count(c->log.rows.rejected).text, first.message);
    if (c->log.quality.empty_traces)
        cm_buffer_print(text, err, "Traces without events left out: %s.\n",
                        cm_show_count(c->log.quality.empty_traces).text);
}

static bool tell_result(conversion *c, cm_error *err)
{
    cm_buffer text = {0};
    if (c->job->team.rank == 0) {
        tell_losses(c, &text, err);
        cm_buffer_print(&text, err, "Wrote %s events of %s cases to %s (%s).\n",
                        cm_show_count(c->export.events).text, cm_show_count(c->export.cases).text,
                        c->job->options->output, cm_show_size(c->export.size).text);
    }
    if (text.length && cm_ok(err))
        cm_notify_result(&c->job->observer, text.bytes);
    cm_buffer_free(&text);
    return cm_team_agree(&c->job->team, err);
}

bool cm_job_convert(cm_job *job, cm_error *err)
{
    conversion c = {.job = job};
    bool done = check_output(&c, err) && load(&c, err) && put_in_order(&c, err) &&
                writers[c.format](&c.export, err) && tell_result(&c, err);
    cm_export_free(&c.export);
    cm_log_free(&c.log);
    cm_selection_free(&c.selection);

    return done;
}
