#include "formats/holidays.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/notify.h"
#include "formats/table.h"
#include "time/calendar.h"
#include "time/fields.h"

/* A log given by mistake is refused long before its end. */
#define MOST_ROWS 100000

/* The file is read in both orders of day and month, until a date rules one out. */
typedef struct {
    cm_buffer days;
    cm_error objection;
} reading;

typedef struct {
    const char *path;
    const cm_observer *observer;
    reading day_first, month_first;
    cm_error doubt;   /* about the first date that the two read differently */
    cm_buffer header; /* the last cell before the first date */
    size_t dates;
} reader;

/* The date as it is written, whatever time and offset follow it. */
static cm_time_verdict read_date(cm_text cell, cm_day_order order, int32_t *day)
{
    const cm_time_rules rules = {.day_order = order};
    cm_time_fields fields;
    cm_time time = 0;
    if (cm_time_fields_read(&rules, cell, NULL, &fields) != CM_TIME_OK)
        return CM_TIME_UNREADABLE;
    fields.offset = 0;
    fields.zone_name.length = 0;
    const cm_time_verdict verdict = cm_time_fields_judge(&rules, &fields, &time);
    *day = (int32_t)((time - CM_FIRST_TIME) / CM_DAY + CM_FIRST_TIME / CM_DAY);
    return verdict;
}

static size_t count_numbers(cm_text cell)
{
    size_t count = 0;
    for (size_t i = 0; i < cell.length; i++)
        count += isdigit((unsigned char)cell.bytes[i]) && (!i || !isdigit((unsigned char)cell.bytes[i - 1]));
    return count;
}

/* "2024 holidays" is a title, but "2024-13-01" and "45292" are dates gone wrong. */
static bool is_title(cm_text cell)
{
    return !cell.length || !isdigit((unsigned char)cell.bytes[0]) ||
           (count_numbers(cell) == 1 && !isdigit((unsigned char)cell.bytes[cell.length - 1]));
}

static bool pass_over(reader *r, cm_text cell, uint64_t line, cm_error *err)
{
    if (cm_text_starts_with(cell, "#") || (cell.length && cm_text_equal(cell, cm_buffer_text(&r->header))))
        return true;
    if (r->dates || !is_title(cell))
        return cm_fail(err,
                       "%s, line %" PRIu64
                       ": --holidays needs one date such as 2024-12-25 in the first column, not %s",
                       r->path, line, cm_show(cell).text);
    if (count_numbers(cell) > 1)
        cm_notify(r->observer,
                  "warning: %s, line %" PRIu64 ": %s is taken for a title, and not for a holiday", r->path,
                  line, cm_show(cell).text);
    r->header.length = 0;
    return cm_buffer_append(&r->header, cell.bytes, cell.length, err);
}

static void add_reading(reader *r, cm_day_order order, cm_text cell, uint64_t line, cm_error *err)
{
    reading *own = order == CM_DAY_FIRST ? &r->day_first : &r->month_first;
    int32_t day;
    if (read_date(cell, order, &day) == CM_TIME_OK)
        cm_buffer_append(&own->days, &day, sizeof day, err);
    else
        cm_error_set(&own->objection, CM_FAILED, "line %" PRIu64 " has %s", line, cm_show(cell).text);
}

static bool take_cell(reader *r, cm_text cell, uint64_t line, cm_error *err)
{
    int32_t day;
    const cm_time_verdict verdict = read_date(cell, CM_DAY_ORDER_UNKNOWN, &day);
    if (verdict == CM_TIME_UNREADABLE)
        return pass_over(r, cell, line, err);
    if (++r->dates > MOST_ROWS)
        return cm_fail(err, "%s has more than %d dates, which is the limit of --holidays", r->path,
                       MOST_ROWS);
    if (verdict == CM_TIME_EITHER_ORDER)
        cm_error_set(&r->doubt, CM_FAILED,
                     "%s, line %" PRIu64 ": day and month could be swapped in %s; give --day-first or "
                     "--month-first, or write the dates like 2024-12-25",
                     r->path, line, cm_show(cell).text);
    add_reading(r, CM_DAY_FIRST, cell, line, err);
    add_reading(r, CM_MONTH_FIRST, cell, line, err);
    return cm_ok(err);
}

static bool take_rows(void *context, cm_rows *rows, cm_error *err)
{
    for (size_t row = 0; row < rows->count && cm_ok(err); row++)
        take_cell(context, cm_text_trim(rows->columns[0][row]), rows->lines[row] + 1, err);
    return cm_ok(err);
}

static bool read_first_column(reader *r, cm_source *source, cm_error *err)
{
    cm_slice slice = {.limit = UINT64_MAX};
    cm_rows *rows = cm_rows_new(source->header.count, err);
    cm_error own = {0};
    if (rows && cm_rows_use(rows, 0, err) &&
        !source->read(source, &slice, rows, (cm_row_sink){take_rows, r}, &own)) {
        if (slice.failed_at_line)
            cm_error_set(err, own.status, "%s, line %" PRIu64 ": %s", r->path, slice.failed_line + 1,
                         own.message);
        cm_error_set(err, own.status, "%s", own.message);
    }
    cm_rows_free(rows);
    return cm_ok(err);
}

static bool read_file(reader *r, const cm_options *options, cm_error *err)
{
    const cm_options plain = {
        .no_header = true, .encoding = options->encoding, .max_record = options->max_record};
    cm_input_details details = {0};
    cm_input input = {.path = r->path, .details = &details};
    if (cm_input_examine(&input, &plain, err) && !cm_format_of(&input)->table)
        cm_error_set(err, CM_FAILED, "--holidays takes a CSV file, which %s is not", r->path);
    cm_source *source = cm_ok(err) ? cm_source_open(&input, &plain, NULL, err) : NULL;
    if (source && source->header.count)
        read_first_column(r, source, err);
    cm_source_close(source);
    cm_input_details_free(&details);
    return cm_ok(err) &&
           (r->dates ||
            cm_fail(err, "%s has no date such as 2024-12-25 in its first column, which --holidays needs",
                    r->path));
}

/* The file's own dates weigh more than the options, which are meant for the log. */
static reading *settle_order(reader *r, const cm_options *options, cm_error *err)
{
    const bool day_fits = cm_ok(&r->day_first.objection), month_fits = cm_ok(&r->month_first.objection);
    if (!day_fits && !month_fits)
        cm_error_set(err, CM_FAILED, "%s mixes two orders of day and month: %s, but %s", r->path,
                     r->day_first.objection.message, r->month_first.objection.message);
    if (day_fits && month_fits && !options->day_first && !options->month_first && !cm_ok(&r->doubt))
        *err = r->doubt;
    return !day_fits || (month_fits && options->month_first) ? &r->month_first : &r->day_first;
}

static int compare_days(const void *a, const void *b)
{
    return CM_COMPARE(*(const int32_t *)a, *(const int32_t *)b);
}

static bool append_distinct(reading *chosen, size_t count, cm_buffer *days, cm_error *err)
{
    int32_t *all = (int32_t *)chosen->days.bytes;
    qsort(all, count, sizeof *all, compare_days);
    for (size_t i = 0; i < count; i++)
        if (!i || all[i] != all[i - 1])
            cm_buffer_append(days, &all[i], sizeof *all, err);
    return cm_ok(err);
}

bool cm_holidays_read(const cm_options *options, const cm_observer *observer, cm_buffer *days, cm_error *err)
{
    reader r = {.path = options->holidays, .observer = observer};
    reading *chosen = read_file(&r, options, err) ? settle_order(&r, options, err) : NULL;
    if (chosen && cm_ok(err))
        append_distinct(chosen, r.dates, days, err);
    cm_buffer_free(&r.day_first.days);
    cm_buffer_free(&r.month_first.days);
    cm_buffer_free(&r.header);
    return cm_ok(err);
}
