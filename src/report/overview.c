#include "base/json.h"
#include "report/data.h"

#define FILES 100

static void write_count(cm_page_json *json, const char *key, uint64_t count)
{
    cm_page_key(json, key);
    cm_page_count(json, count);
}

static void write_seconds(cm_page_json *json, const char *key, cm_sum microseconds)
{
    cm_page_key(json, key);
    cm_page_seconds(json, microseconds);
}

/* In milliseconds, as JavaScript has it, and rounded down so that it stays in its day. */
static void write_time(cm_page_json *json, const char *key, cm_time time)
{
    cm_page_key(json, key);
    cm_page_value(json, json_integer(time / 1000 - (time % 1000 < 0)));
}

static void write_durations(cm_page_json *json, const cm_totals *totals)
{
    cm_page_key(json, "duration");
    cm_page_open(json, '{');
    write_seconds(json, "total", totals->case_duration.total);
    write_seconds(json, "min", (uint64_t)totals->case_duration.min);
    write_seconds(json, "median", (uint64_t)totals->case_duration.median);
    write_seconds(json, "p95", (uint64_t)totals->case_duration.p95);
    write_seconds(json, "max", (uint64_t)totals->case_duration.max);
    cm_page_close(json, '}');

    cm_page_open_table(json, "durationBins", "low high cases");
    for (size_t i = 0; i < totals->duration_bin_count; i++) {
        cm_page_open(json, '[');
        cm_page_seconds(json, (uint64_t)totals->duration_bins[i].low);
        cm_page_seconds(json, (uint64_t)totals->duration_bins[i].high);
        cm_page_count(json, totals->duration_bins[i].cases);
        cm_page_close(json, ']');
    }
    cm_page_close_table(json, 0);
}

static void write_timeline(cm_page_json *json, const cm_timeline *timeline)
{
    write_time(json, "timelineOrigin", timeline->origin);
    write_seconds(json, "timelineWidth", (uint64_t)timeline->width);
    cm_page_open_table(json, "timeline", "events starts ends");
    for (size_t i = 0; i < timeline->count; i++) {
        cm_page_open(json, '[');
        cm_page_count(json, timeline->events[i]);
        cm_page_count(json, timeline->case_starts[i]);
        cm_page_count(json, timeline->case_ends[i]);
        cm_page_close(json, ']');
    }
    cm_page_close_table(json, 0);
}

static void write_quality(cm_page_json *json, const cm_quality *quality)
{
    cm_page_key(json, "quality");
    cm_page_open(json, '{');
    write_count(json, "tiedTimes", quality->tied_times);
    write_count(json, "endsBeforeStarts", quality->ends_before_starts);
    write_count(json, "overlaps", quality->overlaps);
    write_count(json, "noResource", quality->no_resource);
    write_count(json, "emptyTraces", quality->empty_traces);
    write_count(json, "unpairedStarts", quality->unpaired_starts);
    write_count(json, "unpairedCompletions", quality->missing_starts);
    write_count(json, "noStart", quality->no_start);
    cm_page_close(json, '}');
}

static void write_selection(cm_page_json *json, const cm_findings *findings)
{
    cm_page_key(json, "rows");
    cm_page_open(json, '{');
    write_count(json, "read", findings->rows.read);
    write_count(json, "used", findings->rows.used);
    write_count(json, "rejected", findings->rows.rejected);
    write_count(json, "filtered", findings->rows.filtered);
    cm_page_close(json, '}');

    cm_page_open_table(json, "removals", "what events cases set");
    for (size_t i = 0; i < findings->removal_count; i++) {
        cm_page_open(json, '[');
        cm_page_name(json, cm_text_of(findings->removals[i].what));
        cm_page_count(json, findings->removals[i].events);
        uint64_t cases = findings->removals[i].cases;
        cm_page_value(json, cases == CM_NOT_COUNTED ? json_null() : cm_json_count(cases));
        cm_page_count(json, findings->removals[i].set);
        cm_page_close(json, ']');
    }
    cm_page_close_table(json, 0);
}

static void write_joins(cm_page_json *json, const cm_findings *findings)
{
    cm_page_open_table(json, "joins", "table unmatched");
    for (size_t i = 0; i < findings->options->join_count; i++) {
        cm_page_open(json, '[');
        cm_page_name(json, cm_text_of(basename(findings->options->joins[i].file)));
        cm_page_count(json, findings->rows.unmatched[i]);
        cm_page_close(json, ']');
    }
    cm_page_close_table(json, 0);
}

/* Without their folders, which are no business of those who are sent the page. */
static void write_files(cm_page_json *json, const cm_words *files)
{
    size_t count = CM_MIN(files->count, FILES);
    cm_page_open_table(json, "files", "name");
    for (size_t i = 0; i < count; i++) {
        cm_page_open(json, '[');
        cm_page_name(json, cm_text_of(basename(files->items[i])));
        cm_page_close(json, ']');
    }
    cm_page_close_table(json, files->count - count);
}

void cm_page_overview(cm_page_json *json, const cm_findings *findings)
{
    const cm_totals *totals = findings->totals;
    write_count(json, "events", totals->events);
    write_count(json, "cases", totals->cases);
    write_count(json, "largestCase", totals->largest_case);
    cm_page_key(json, "calendar");
    cm_page_value(json, cm_json_string(findings->calendar));
    cm_page_key(json, "timed");
    cm_page_value(json, json_boolean(totals->timed));
    write_time(json, "firstTime", totals->first_time);
    write_time(json, "lastTime", totals->last_time);
    write_durations(json, totals);
    write_timeline(json, &totals->timeline);
    write_quality(json, &totals->quality);
    write_selection(json, findings);
    write_joins(json, findings);
    write_files(json, findings->files);
}
