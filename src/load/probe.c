#include "load/probe.h"

#include <inttypes.h>

#include "formats/columns/hints.h"
#include "formats/table.h"
#include "log/record.h"
#include "scan/screen.h"

#define SPOTS 16
/* A file that is read from its start only tells how far it has come in blocks, so it needs a longer look. */
#define LONGER_LOOK 8

typedef struct {
    cm_probe *probe;
    cm_source *source;
    const cm_time_rules *rules;
    cm_rows *rows;
    cm_fields fields; /* without a layout if rows are only counted */
    cm_amounts seen;
    uint64_t seen_bytes;
    bool guessed; /* the slice may start inside a record, and its lines are not known */
} prober;

static void note(const prober *p, cm_error *first, size_t row, const char *reason)
{
    cm_error_set(first, CM_FAILED, "%s, %s %" PRIu64 ": %s", p->source->input.path,
                 p->guessed ? "byte" : cm_line_word(&p->source->input.facts),
                 1 + (p->guessed ? p->rows->offsets[row] : p->rows->lines[row]), reason);
}

static void count_good_row(prober *p, size_t row, bool time_is_sure)
{
    const cm_fields *fields = &p->fields;
    cm_probe *probe = p->probe;
    p->seen.transitions[cm_transition_kind_of(fields->transitions[row])]++;
    const cm_role_columns *roles = fields->layout->columns.roles;
    const cm_record_layout record =
        cm_record_lay_out((cm_record_layout){.end = roles[CM_ROLE_END_TIME].count,
                                             .lifecycle = roles[CM_ROLE_LIFECYCLE].count,
                                             .order = roles[CM_ROLE_ORDER].count,
                                             .trace = fields->layout->traced});
    p->seen.record_bytes +=
        (double)(record.fixed + fields->cases[row].length + fields->instances[row].length);
    if (!cm_layout_role(fields->layout, CM_ROLE_TIME)->count || !time_is_sure)
        return;
    probe->earliest = probe->timed ? CM_MIN(probe->earliest, fields->starts[row]) : fields->starts[row];
    probe->latest = probe->timed ? CM_MAX(probe->latest, fields->ends[row]) : fields->ends[row];
    probe->timed = true;
}

static void judge_row(prober *p, size_t row)
{
    cm_probe *probe = p->probe;
    cm_error *const first_with[] = {[CM_ROW_GOOD] = NULL,
                                    [CM_ROW_EITHER_ORDER] = &probe->either_order,
                                    [CM_ROW_SHOWS_DAY_FIRST] = &probe->day_first,
                                    [CM_ROW_SHOWS_MONTH_FIRST] = &probe->month_first,
                                    [CM_ROW_BAD] = &probe->bad_row,
                                    [CM_ROW_OTHER_ORDER] = &probe->bad_row,
                                    [CM_ROW_FATAL] = &probe->fault};
    cm_error reason;
    cm_row_verdict verdict = cm_screen_row(&p->fields, p->rows, row, p->rules, &reason);
    if (first_with[verdict])
        note(p, first_with[verdict], row, reason.message);
    if (cm_id_looks_rounded(p->fields.cases[row]))
        note(p, &probe->rounded_id, row, cm_show(p->fields.cases[row]).text);
    if (verdict < CM_ROW_BAD)
        count_good_row(p, row, verdict != CM_ROW_EITHER_ORDER);
    else
        p->seen.bad_rows++;
}

static bool take_rows(void *context, cm_rows *rows, cm_error *err)
{
    prober *p = context;
    bool plain;
    p->seen.rows += (double)rows->count;
    if (!p->fields.layout) {
        p->seen.transitions[CM_KIND_COMPLETION] += (double)rows->count;
        return true;
    }
    if (!cm_fields_read(&p->fields, rows, &plain, err))
        return false;
    for (size_t row = 0; row < rows->count; row++)
        judge_row(p, row);
    return true;
}

static cm_slice read_start(prober *p, uint64_t limit)
{
    cm_slice slice = {.limit = limit};
    cm_error fault = {0};
    const char *path = p->source->input.path;
    p->source->read(p->source, &slice, p->rows, (cm_row_sink){take_rows, p}, &fault);
    if (slice.failed_at_line)
        cm_error_set(&p->probe->fault, CM_FAILED, "%s, %s %" PRIu64 ": %s", path,
                     cm_line_word(&p->source->input.facts), slice.failed_line + 1, fault.message);
    else if (!cm_ok(&fault))
        cm_error_set(&p->probe->fault, CM_FAILED, "%s", fault.message);
    p->seen_bytes = p->source->input.facts.sliced ? slice.end : slice.consumed;
    return slice;
}

/* A fault most likely means that the guess fell inside a quoted field or a comment, so all is forgotten. */
static void read_spot(prober *p, uint64_t begin, uint64_t length)
{
    const cm_probe probe = *p->probe;
    const cm_amounts seen = p->seen;
    cm_slice slice = {.begin = begin, .limit = begin + length, .guess = p->guessed = true};
    if (p->source->read(p->source, &slice, p->rows, (cm_row_sink){take_rows, p}, &(cm_error){0})) {
        p->seen_bytes += slice.end - slice.begin;
        return;
    }
    *p->probe = probe;
    p->seen = seen;
}

/* Adds what was seen to the estimate, as standing for this many bytes. */
static void book(prober *p, uint64_t bytes)
{
    cm_amounts_add(&p->probe->estimate, &p->seen, p->seen_bytes ? (double)bytes / (double)p->seen_bytes : 1);
    p->seen = (cm_amounts){0};
    p->seen_bytes = 0;
}

static void read_sample(prober *p, uint64_t budget)
{
    const cm_input_facts *facts = &p->source->input.facts;
    uint64_t size = facts->sliced ? facts->decoded_size : facts->size;
    bool scattered = facts->sliced && size > budget;
    cm_slice start = read_start(p, scattered ? budget / SPOTS : LONGER_LOOK * budget);
    p->probe->partial |= !start.at_end;
    /* The start may be mostly a header, so it stands for itself alone if the rest can be reached. */
    book(p, start.at_end || scattered ? p->seen_bytes : size);
    uint64_t rest = size - start.end, stride = rest / SPOTS, spot = CM_MIN(budget / SPOTS, stride);
    if (!scattered || !spot)
        return;
    for (uint64_t i = 0; i < SPOTS; i++)
        read_spot(p, start.end + i * stride + (stride - spot) / 2, spot);
    book(p, rest);
}

bool cm_probe_file(cm_probe *probe, cm_source *source, const cm_layout *layout, bool settled,
                   const cm_time_rules *rules, uint64_t budget, cm_error *err)
{
    prober p = {
        .probe = probe, .source = source, .rules = rules, .rows = cm_rows_new(source->header.count, err)};
    if (p.rows && (!settled || cm_fields_enter(&p.fields, layout, rules, p.rows, err)))
        read_sample(&p, budget);
    cm_fields_free(&p.fields);
    cm_rows_free(p.rows);
    return cm_ok(err);
}

void cm_amounts_add(cm_amounts *total, const cm_amounts *part, double factor)
{
    total->rows += factor * part->rows;
    total->bad_rows += factor * part->bad_rows;
    total->record_bytes += factor * part->record_bytes;
    for (size_t kind = 0; kind < CM_TRANSITION_KINDS; kind++)
        total->transitions[kind] += factor * part->transitions[kind];
}
