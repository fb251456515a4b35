/* casemill inspect: how a log will be read, from a sample that is the same at any number of ranks. */
#include <math.h>

#include "base/json.h"
#include "base/memory.h"
#include "base/notify.h"
#include "commands/commands.h"
#include "commands/inspect/mine_line.h"
#include "formats/columns/hints.h"
#include "formats/columns/preview.h"
#include "formats/files.h"
#include "load/log.h"
#include "load/probe.h"
#include "results/inspection.h"
#include "time/format.h"

#define MOST_FILES 32
#define SAMPLE_BYTES (16 * CM_MIB)
/* What a rank needs for any log: libraries, buffers and the exchange. */
#define BASE_MEMORY (32.0 * CM_MIB)
/* Pages that are partly filled, and the bucket being grouped. */
#define MEMORY_PER_RECORD_BYTE 1.15

typedef struct {
    const cm_options *options;
    const cm_files *files;
    cm_time_rules rules;
    size_t sampled_files;
    uint64_t sampled_size;
    cm_probe probe;
    json_t *readings, *hints;
    cm_buffer guesses;
    bool guesses_differ; /* between files, so that no one line of options can spell them out */
    cm_error columns_problem;
} inspector;

static bool is_listed(const json_t *readings, const json_t *reading)
{
    for (size_t i = 0; i < json_array_size(readings); i++) {
        const json_t *other = json_array_get(readings, i);
        if (json_equal(json_object_get(other, "columns"), json_object_get(reading, "columns")) &&
            json_equal(json_object_get(other, "format"), json_object_get(reading, "format")))
            return true;
    }
    return false;
}

static void note_guesses(inspector *in, const cm_layout *layout, cm_error *err)
{
    cm_buffer guesses = {0};
    cm_mine_line_guesses(layout, json_array_size(in->readings) ? &guesses : &in->guesses, err);
    in->guesses_differ |= json_array_size(in->readings) &&
                          !cm_text_equal(cm_buffer_text(&guesses), cm_buffer_text(&in->guesses));
    cm_buffer_free(&guesses);
}

static void list_reading(inspector *in, cm_source *source, const cm_layout *layout, cm_error *err)
{
    static const char *const compressions[] = {[CM_GZIP] = "gzip", [CM_ZSTD] = "zstd"};
    const cm_input *input = &source->input;
    json_t *reading = json_pack("{so so ss? sb}", "path", cm_json_string(input->path), "bytes",
                                cm_json_count(input->facts.size), "compression",
                                compressions[input->facts.compression], "sliced", input->facts.sliced);
    if (json_object_update_new(reading, cm_preview(source, layout, err)) != 0)
        cm_fail_memory(err);
    else if (!is_listed(in->readings, reading))
        json_array_append(in->readings, reading);
    if (json_array_size(in->hints) == 0)
        cm_hint_at_unused_columns(source, layout, in->hints, err);
    json_decref(reading);
}

/* Columns that cannot be told are the main reason to inspect a log, so they are a finding and not
 * a failure. */
static void look_into(inspector *in, size_t file, cm_error *err)
{
    cm_input input = cm_files_input(in->files, file);
    cm_source *source = cm_source_open(&input, in->options, NULL, err);
    in->sampled_size += input.facts.size;
    if (source && source->header.count) {
        cm_layout layout;
        cm_error problem = {0};
        bool settled = cm_layout_find(source, in->options, &layout, &problem);
        if (cm_ok(&in->columns_problem))
            in->columns_problem = problem;
        note_guesses(in, &layout, err);
        list_reading(in, source, &layout, err);
        cm_probe_file(&in->probe, source, &layout, settled, &in->rules, SAMPLE_BYTES / in->sampled_files,
                      err);
    }
    cm_source_close(source);
}

static bool look_into_files(inspector *in, cm_error *err)
{
    size_t count = in->files->paths.count;
    in->sampled_files = CM_MIN(count, MOST_FILES);
    for (size_t i = 0; i < in->sampled_files && cm_ok(err); i++)
        look_into(in, i ? i * (count - 1) / (in->sampled_files - 1) : 0, err);
    in->probe.partial |= in->sampled_files < count;
    return cm_ok(err) &&
           (json_array_size(in->readings) || cm_fail(err, "%s is empty", in->options->inputs.items[0]));
}

static json_t *message_json(const cm_error *text)
{
    return cm_ok(text) ? json_null() : cm_json_string(text->message);
}

static void add_problem(json_t *problems, const cm_error *problem, const char *advice)
{
    cm_error whole = {0};
    cm_error_set(&whole, CM_FAILED, "%s%s", problem->message, advice);
    if (!cm_ok(problem))
        json_array_append_new(problems, message_json(&whole));
}

static json_t *hints_json(const inspector *in)
{
    json_t *hints = json_copy(in->hints);
    add_problem(hints, &in->probe.rounded_id, CM_ROUNDED_ID_HINT);
    return hints;
}

static json_t *problems_json(const inspector *in)
{
    const cm_probe *probe = &in->probe;
    json_t *problems = json_array();
    add_problem(problems, &in->columns_problem, "");
    add_problem(problems, &probe->fault, "");
    add_problem(problems, &probe->bad_row,
                in->options->on_error == CM_ON_ERROR_STOP ? ". To leave such rows out, give --on-error skip"
                                                          : "");
    if (!cm_ok(&probe->day_first))
        add_problem(problems, &probe->month_first, ", which has the month first, unlike other dates");
    if (cm_ok(&probe->day_first) && cm_ok(&probe->month_first))
        add_problem(problems, &probe->either_order,
                    probe->partial
                        ? ", and no date in the sample tells day from month; unless another does, give "
                          "--day-first or --month-first"
                        : ", and no date tells day from month; give --day-first or --month-first");
    if (probe->estimate.rows == 0 && cm_ok(&probe->fault))
        json_array_append_new(
            problems, json_string(probe->partial ? "the sample has no events" : "the log has no events"));
    return problems;
}

static cm_lifecycle lifecycle_of(const cm_options *options, const double *transitions)
{
    if (options->lifecycle != CM_LIFECYCLE_AUTO)
        return options->lifecycle;
    return transitions[CM_KIND_START] > 0 && transitions[CM_KIND_COMPLETION] > 0 ? CM_LIFECYCLE_PAIR
                                                                                 : CM_LIFECYCLE_ALL;
}

static double events_of(cm_lifecycle lifecycle, const cm_amounts *amounts)
{
    if (lifecycle == CM_LIFECYCLE_ALL)
        return amounts->rows - amounts->bad_rows;
    return fmax(amounts->transitions[CM_KIND_COMPLETION],
                lifecycle == CM_LIFECYCLE_PAIR ? amounts->transitions[CM_KIND_START] : 0);
}

/* An estimate has three significant digits. */
static json_t *amount_json(const inspector *in, double amount)
{
    double unit = in->probe.partial && amount >= 1000 ? pow(10, floor(log10(amount)) - 2) : 1;
    return cm_json_count((uint64_t)(round(amount / unit) * unit));
}

static json_t *time_json(const cm_probe *probe, cm_time time)
{
    char text[CM_ISO_TIME_SIZE];
    return probe->timed ? json_stringn(text, cm_time_format(time, text)) : json_null();
}

static json_t *inspection_json(const inspector *in, cm_text command)
{
    const cm_probe *probe = &in->probe;
    cm_amounts all = {0};
    cm_amounts_add(&all, &probe->estimate, (double)in->files->size / (double)in->sampled_size);
    cm_lifecycle lifecycle = lifecycle_of(in->options, all.transitions);
    bool day_first = in->options->day_first || !cm_ok(&probe->day_first);
    bool month_first = in->options->month_first || !cm_ok(&probe->month_first);
    const cm_json_member members[] = {
        {"format_version", json_integer(1)},
        {"files", cm_json_count(in->files->paths.count)},
        {"files_sampled", cm_json_count(in->sampled_files)},
        {"bytes", cm_json_count(in->files->size)},
        {"readings", json_incref(in->readings)},
        {"sampled", json_boolean(probe->partial)},
        {"rows", amount_json(in, all.rows)},
        {"bad_rows", amount_json(in, all.bad_rows)},
        {"events", amount_json(in, events_of(lifecycle, &all))},
        {"memory_bytes", amount_json(in, BASE_MEMORY + MEMORY_PER_RECORD_BYTE * all.record_bytes)},
        {"lifecycle", json_string(cm_lifecycle_names[lifecycle])},
        {"first_time", time_json(probe, probe->earliest)},
        {"last_time", time_json(probe, probe->latest)},
        {"day_order", day_first     ? json_string("day-first")
                      : month_first ? json_string("month-first")
                                    : json_null()},
        {"day_order_from", message_json(day_first ? &probe->day_first : &probe->month_first)},
        {"problems", problems_json(in)},
        {"hints", hints_json(in)},
        {"command", cm_json_text(command)},
    };
    return cm_json_object(members, CM_COUNT_OF(members));
}

static void tell(const inspector *in, const cm_observer *observer, cm_error *err)
{
    cm_buffer command = {0}, text = {0};
    cm_mine_line(in->options, in->guesses_differ ? (cm_text){0} : cm_buffer_text(&in->guesses), &command,
                 err);
    json_t *inspection = inspection_json(in, cm_buffer_text(&command));
    if (cm_inspection_text(inspection, in->options->json, &text, err) && cm_ok(err))
        cm_notify_result(observer, text.bytes);
    json_decref(inspection);
    cm_buffer_free(&command);
    cm_buffer_free(&text);
}

bool cm_job_inspect(cm_job *job, cm_error *err)
{
    cm_files files;
    cm_zone *zone = NULL;
    inspector in = {
        .options = job->options, .files = &files, .readings = json_array(), .hints = json_array()};
    if (cm_files_find(cm_job_space(job, CM_SHARE_READER), &job->options->inputs, job->options,
                      (cm_partition_filter){0}, &files, err) &&
        job->team.rank == 0) {
        cm_files_tell(&files, &job->observer);
        in.rules = cm_time_rules_of(job->options, &zone, err);
        if (look_into_files(&in, err))
            tell(&in, &job->observer, err);
    }
    json_decref(in.readings);
    json_decref(in.hints);
    cm_buffer_free(&in.guesses);
    cm_zone_free(zone);
    cm_files_free(&files);
    return cm_team_agree(&job->team, err);
}
