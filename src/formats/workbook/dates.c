#include "formats/workbook/dates.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <strings.h>

#include "time/calendar.h"
#include "time/format.h"

/* Day 0 of each date system, in days since 1970. */
#define ZERO_OF_1900 (-25569)
#define ZERO_OF_1904 (-24107)
/* The system of 1900 counts a 29 February in that year, so the days before it are off by one. */
#define FALSE_LEAP_DAY 60
#define MOST_DAYS 3e6
#define MILLISECOND (CM_SECOND / 1000)

cm_shows cm_shows_of_builtin(uint64_t number)
{
    /* From 27 on they are those of East Asia, and from 71 on of Thailand. */
    static const struct {
        uint8_t first, last;
        cm_shows shows;
    } ranges[] = {{14, 17, CM_SHOWS_DATE},     {18, 21, CM_SHOWS_CLOCK},    {22, 22, CM_SHOWS_DATE_AND_CLOCK},
                  {27, 31, CM_SHOWS_DATE},     {32, 35, CM_SHOWS_CLOCK},    {36, 36, CM_SHOWS_DATE},
                  {45, 45, CM_SHOWS_CLOCK},    {46, 46, CM_SHOWS_DURATION}, {47, 47, CM_SHOWS_CLOCK},
                  {50, 58, CM_SHOWS_DATE},     {71, 74, CM_SHOWS_DATE},     {75, 78, CM_SHOWS_CLOCK},
                  {79, 79, CM_SHOWS_DURATION}, {80, 80, CM_SHOWS_CLOCK},    {81, 81, CM_SHOWS_DATE}};
    for (size_t i = 0; i < CM_COUNT_OF(ranges); i++)
        if (number >= ranges[i].first && number <= ranges[i].last)
            return ranges[i].shows;
    return CM_SHOWS_NUMBER;
}

/* The last byte of what starts here and is no field: "text", [a colour or a locale], or a sign with its
 * character. */
static const char *end_of_literal(const char *at)
{
    if (*at == '"' || *at == '[') {
        const char *close = strchrnul(at + 1, *at == '"' ? '"' : ']');
        return *close ? close : close - 1;
    }
    return at + (at[1] && strchr("\\_*", *at));
}

cm_shows cm_shows_of_code(const char *code)
{
    bool date = false, clock = false, month_or_minute = false;
    for (const char *at = code; *at && *at != ';'; at = end_of_literal(at) + 1) {
        const size_t elapsed = *at == '[' ? strspn(at + 1, "hmsHMS") : 0;
        if (elapsed && at[1 + elapsed] == ']')
            return CM_SHOWS_DURATION;
        if (*at == '#')
            return CM_SHOWS_NUMBER;
        const int letter = tolower((unsigned char)*at);
        date |= letter == 'd' || letter == 'y';
        clock |= letter == 'h' || letter == 's';
        month_or_minute |= letter == 'm';
    }
    if (clock)
        return date ? CM_SHOWS_DATE_AND_CLOCK : CM_SHOWS_CLOCK;
    return date || month_or_minute ? CM_SHOWS_DATE : CM_SHOWS_NUMBER;
}

static cm_text spell_clock(cm_time time, char room[CM_NUMERAL_SIZE])
{
    const int64_t seconds = time / CM_SECOND, fraction = time % CM_SECOND / MILLISECOND;
    const int length = snprintf(room, CM_NUMERAL_SIZE, "%02" PRId64 ":%02" PRId64 ":%02" PRId64 ".%03" PRId64,
                                seconds / CM_HOUR_SECONDS, seconds / 60 % 60, seconds % 60, fraction);
    return (cm_text){room, (size_t)length - (fraction ? 0 : strlen(".000"))};
}

bool cm_spell_days(double days, cm_shows shows, bool from_1904, char room[CM_NUMERAL_SIZE], cm_text *text)
{
    if (!(days >= 0 && days < MOST_DAYS))
        return false;
    cm_time time = llround(days * (CM_DAY_SECONDS * 1e3)) * MILLISECOND;
    if (shows == CM_SHOWS_DURATION || time < CM_DAY) {
        *text = spell_clock(time, room);
        return true;
    }
    time += CM_DAY * (from_1904 ? ZERO_OF_1904 : ZERO_OF_1900 + (time < FALSE_LEAP_DAY * CM_DAY));
    if (time > CM_LAST_TIME)
        return false;
    const size_t length = cm_time_format(time, room) - strlen("Z");
    *text = (cm_text){room, shows == CM_SHOWS_DATE && time % CM_DAY == 0 ? strlen("2024-01-20") : length};
    return true;
}
