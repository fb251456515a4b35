#include "time/format.h"

#include "time/calendar.h"

#define TEN_PAIRS(tens) \
    tens "0" tens "1" tens "2" tens "3" tens "4" tens "5" tens "6" tens "7" tens "8" tens "9"

static void put_pair(char *out, uint32_t number)
{
    static const char pairs[] = TEN_PAIRS("0") TEN_PAIRS("1") TEN_PAIRS("2") TEN_PAIRS("3") TEN_PAIRS("4")
        TEN_PAIRS("5") TEN_PAIRS("6") TEN_PAIRS("7") TEN_PAIRS("8") TEN_PAIRS("9");
    memcpy(out, &pairs[(size_t)number * 2], 2);
}

size_t cm_time_format(cm_time time, char out[CM_ISO_TIME_SIZE])
{
    uint64_t since_first = (uint64_t)(CM_CLAMP(time, CM_FIRST_TIME, CM_LAST_TIME) - CM_FIRST_TIME);
    uint64_t seconds = since_first / CM_SECOND;
    uint32_t fraction = (uint32_t)(since_first % CM_SECOND);
    uint32_t clock = (uint32_t)(seconds % CM_DAY_SECONDS);
    cm_date date = cm_date_of_days((int64_t)(seconds / CM_DAY_SECONDS) + CM_FIRST_TIME / CM_DAY);

    memcpy(out, "0000-00-00T00:00:00.000000Z", CM_ISO_TIME_SIZE);
    put_pair(out, (uint32_t)date.year / 100);
    put_pair(out + 2, (uint32_t)date.year % 100);
    put_pair(out + 5, (uint32_t)date.month);
    put_pair(out + 8, (uint32_t)date.day);
    put_pair(out + 11, clock / CM_HOUR_SECONDS);
    put_pair(out + 14, clock / 60 % 60);
    put_pair(out + 17, clock % 60);
    if (fraction) {
        put_pair(out + 20, fraction / 10000);
        put_pair(out + 22, fraction / 100 % 100);
        put_pair(out + 24, fraction % 100);
    }
    size_t end = fraction == 0 ? 19 : fraction % 1000 == 0 ? 23 : 26;
    memcpy(out + end, "Z", sizeof "Z");
    return end + 1;
}
