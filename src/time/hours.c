#include "time/hours.h"

#include <ctype.h>

#include "base/nearest.h"
#include "base/take.h"

enum { WEEK_DAYS = 7, SHORT_NAME = 3 };

static const char *const day_names[WEEK_DAYS] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                                 "Friday", "Saturday", "Sunday"};

typedef struct {
    const char *written;
    cm_text rest;
    cm_error *err;
} parser;

static bool refuse(const parser *p, const char *problem)
{
    return cm_fail_usage(p->err,
                         "--hours %s %s; write it like 'Mon-Fri 09:00-17:00' or 'Mon,Wed 22:00-06:00'",
                         cm_show(cm_text_of(p->written)).text, problem);
}

/* Takes the blanks around it too. */
static bool take_sign(parser *p, const char *sign)
{
    p->rest = cm_text_trim(p->rest);
    if (!cm_text_starts_with(p->rest, sign))
        return false;
    p->rest = cm_text_trim(cm_text_after(p->rest, strlen(sign)));
    return true;
}

/* Word processors turn a hyphen into an en dash. */
static bool take_dash(parser *p)
{
    return take_sign(p, "-") || take_sign(p, "\u2013");
}

static bool is_at_letter(const parser *p)
{
    return p->rest.length && isalpha((unsigned char)*p->rest.bytes);
}

static bool take_day(parser *p, int *day)
{
    cm_nearest nearest = {.typed = {p->rest.bytes, 0}};
    for (; is_at_letter(p); nearest.typed.length++)
        p->rest = cm_text_after(p->rest, 1);
    if (!nearest.typed.length)
        return refuse(p, "lacks a day of the week");
    for (*day = 0; *day < WEEK_DAYS; ++*day) {
        const cm_text name = cm_text_of(day_names[*day]);
        if (nearest.typed.length >= 2 && cm_text_starts_with_folded(name, nearest.typed))
            return true;
        cm_nearest_offer(&nearest, (cm_text){name.bytes, SHORT_NAME});
        cm_nearest_offer(&nearest, name);
    }
    if (nearest.name.bytes)
        return cm_fail_usage(p->err,
                             "--hours: there is no day %s; did you mean %.3s, as in 'Mon-Fri 09:00-17:00'?",
                             cm_show(nearest.typed).text, nearest.name.bytes);
    return refuse(p, "has a day other than Mon, Tue, Wed, Thu, Fri, Sat and Sun");
}

/* A range may pass Sunday, as Sun-Thu does. */
static bool take_days(parser *p, bool days[WEEK_DAYS])
{
    do {
        int first, last;
        if (!take_day(p, &first))
            return false;
        last = first;
        if (take_dash(p) && !take_day(p, &last))
            return false;
        for (days[first] = true; first != last; days[first] = true)
            first = (first + 1) % WEEK_DAYS;
    } while (take_sign(p, ",") && is_at_letter(p));
    return true;
}

static int number_of(cm_text digits)
{
    return (digits.length == 2 ? 10 * (digits.bytes[0] - '0') : 0) + digits.bytes[digits.length - 1] - '0';
}

/* Minutes are required: 9-5 would quietly run through the night. */
static bool take_clock(parser *p, int *minute)
{
    const cm_text hours = cm_take_digits(&p->rest);
    const cm_text minutes = cm_take_either(&p->rest, ':', '.') ? cm_take_digits(&p->rest) : (cm_text){0};
    if (hours.length < 1 || hours.length > 2 || minutes.length != 2)
        return refuse(p, "lacks a time of day as HH:MM");
    *minute = 60 * number_of(hours) + number_of(minutes);
    return (number_of(minutes) < 60 && *minute <= CM_DAY_MINUTES) ||
           refuse(p, "has a time that is not from 00:00 to 24:00");
}

static bool take_span(parser *p, const bool days[WEEK_DAYS], cm_hours *hours)
{
    int from, to;
    if (!take_clock(p, &from) ||
        !(take_dash(p) || refuse(p, "needs a dash between two times of the 24-hour clock")) ||
        !take_clock(p, &to))
        return false;
    if (from == CM_DAY_MINUTES)
        return refuse(p, "starts at 24:00, which is a day's end");
    if (from == to)
        return refuse(p, "ends when it starts, whereas a whole day is 00:00-24:00");
    to += to < from ? CM_DAY_MINUTES : 0;
    for (int day = 0; day < WEEK_DAYS; day++)
        for (int minute = from; days[day] && minute < to; minute++)
            hours->counts[(day * CM_DAY_MINUTES + minute) % CM_WEEK_MINUTES] = true;
    return true;
}

bool cm_hours_add(cm_hours *hours, const char *written, cm_error *err)
{
    parser p = {written, cm_text_trim(cm_text_of(written)), err};
    do {
        bool days[WEEK_DAYS] = {0};
        if (!take_days(&p, days))
            return false;
        do {
            if (!take_span(&p, days, hours))
                return false;
        } while (take_sign(&p, ",") && !is_at_letter(&p));
        take_sign(&p, ";");
    } while (is_at_letter(&p) && memchr(p.rest.bytes, '-', p.rest.length));
    return !p.rest.length || refuse(&p, "has more than days and times of the 24-hour clock");
}

static void describe_day(const bool *counts, cm_buffer *text, cm_error *err)
{
    const char *before = " ";
    for (int from = 0, to; from < CM_DAY_MINUTES; from = to) {
        for (to = from; to < CM_DAY_MINUTES && counts[to] == counts[from];)
            to++;
        if (counts[from]) {
            cm_buffer_print(text, err, "%s%02d:%02d-%02d:%02d", before, from / 60, from % 60, to / 60,
                            to % 60);
            before = ", ";
        }
    }
}

bool cm_hours_describe(const cm_hours *hours, cm_buffer *text, cm_error *err)
{
    const char *before = "";
    for (size_t first = 0, end; first < WEEK_DAYS; first = end) {
        const bool *counts = hours->counts + first * CM_DAY_MINUTES;
        for (end = first;
             end < WEEK_DAYS && !memcmp(counts, hours->counts + end * CM_DAY_MINUTES, CM_DAY_MINUTES);)
            end++;
        if (!memchr(counts, true, CM_DAY_MINUTES))
            continue;
        cm_buffer_print(text, err, "%s%.3s", before, day_names[first]);
        if (end - first > 1)
            cm_buffer_print(text, err, "-%.3s", day_names[end - 1]);
        describe_day(counts, text, err);
        before = "; ";
    }
    return cm_ok(err);
}
