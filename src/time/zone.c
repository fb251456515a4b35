/* Reads the system's zone files (TZif, RFC 9636). The C library can read them only through TZ, which belongs
 * to the whole process and cannot be changed safely beside MPI's threads. */
#include "time/zone.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "time/zone_rule.h"

#define MAX_FILE_SIZE (64 * CM_KIB)
#define HEADER_SIZE 44
#define TYPE_SIZE 6
#define FIRST_SECOND (CM_FIRST_TIME / CM_SECOND)
#define LAST_SECOND (CM_LAST_TIME / CM_SECOND)

/* A header with its tables. A file has one with 32-bit times, one with 64-bit times, and then the rule. */
typedef struct {
    size_t change_count, type_count, name_size, leap_count;
    const char *changes, *change_types, *types, *names;
} section;

static uint32_t load_big32(const char *bytes)
{
    return __builtin_bswap32(cm_load32(bytes));
}

static bool take_section(cm_text *file, size_t time_size, section *out)
{
    const char *header = file->bytes;
    if (file->length < HEADER_SIZE || memcmp(header, "TZif", 4) != 0)
        return false;
    size_t flag_count = (size_t)load_big32(header + 20) + load_big32(header + 24);
    *out = (section){.leap_count = load_big32(header + 28),
                     .change_count = load_big32(header + 32),
                     .type_count = load_big32(header + 36),
                     .name_size = load_big32(header + 40)};
    size_t size = HEADER_SIZE + out->change_count * (time_size + 1) + out->type_count * TYPE_SIZE +
                  out->name_size + out->leap_count * (time_size + 4) + flag_count;
    if (size > file->length)
        return false;
    out->changes = header + HEADER_SIZE;
    out->change_types = out->changes + out->change_count * time_size;
    out->types = out->change_types + out->change_count;
    out->names = out->types + out->type_count * TYPE_SIZE;
    *file = (cm_text){header + size, file->length - size};
    return true;
}

static bool clock_of_type(const section *tables, size_t type, cm_zone_clock *clock)
{
    if (type >= tables->type_count)
        return false;
    const char *entry = tables->types + type * TYPE_SIZE;
    size_t name = (uint8_t)entry[TYPE_SIZE - 1];
    if (name >= tables->name_size)
        return false;
    *clock = (cm_zone_clock){.offset = (int32_t)load_big32(entry)};
    memcpy(clock->name, tables->names + name, CM_MIN(tables->name_size - name, sizeof clock->name - 1));
    return true;
}

static bool add_change(cm_zone *zone, int64_t utc, cm_zone_clock clock, cm_error *err)
{
    if (!CM_RESERVE(zone->periods, zone->capacity, zone->count + 1, err))
        return false;
    if (utc <= FIRST_SECOND) {
        zone->count = 0;
    } else {
        cm_zone_period *before = &zone->periods[zone->count - 1];
        before->until = utc + CM_MAX(before->clock.offset, clock.offset);
    }
    zone->periods[zone->count++] = (cm_zone_period){INT64_MAX, clock};
    return true;
}

/* Spells out the rule from the last listed change to the horizon. */
static bool add_rule(cm_zone *zone, const cm_zone_rule *rule, int64_t last_change, cm_error *err)
{
    int first_year = CM_MAX(cm_date_of_days(last_change / CM_DAY_SECONDS).year, 1900);
    int horizon_year = first_year + 2 + CM_CYCLE_YEARS;
    zone->horizon = cm_days_of_date((cm_date){horizon_year, 1, 1}) * CM_DAY_SECONDS;
    for (int year = first_year; rule->has_summer && year <= horizon_year; year++) {
        int64_t times[] = {cm_zone_change_in(&rule->to_summer, year) - rule->standard.offset,
                           cm_zone_change_in(&rule->to_standard, year) - rule->summer.offset};
        cm_zone_clock clocks[] = {rule->summer, rule->standard};
        size_t earlier = times[1] < times[0];
        for (size_t i = 0; i < 2; i++)
            if (times[i ^ earlier] > last_change &&
                !add_change(zone, times[i ^ earlier], clocks[i ^ earlier], err))
                return false;
    }
    return true;
}

/* Leaves `err` alone if the file is no zone. One that counts leap seconds is none for times that do not. */
static bool add_file(cm_zone *zone, cm_text file, cm_error *err)
{
    section tables;
    cm_zone_clock clock;
    int64_t change = FIRST_SECOND;
    if (!take_section(&file, 4, &tables) || !take_section(&file, 8, &tables) || tables.leap_count > 0 ||
        file.length < 2 || !clock_of_type(&tables, 0, &clock) || !add_change(zone, change, clock, err))
        return false;
    for (size_t i = 0; i < tables.change_count; i++) {
        change = CM_CLAMP((int64_t)cm_load_key64(tables.changes + 8 * i), change, LAST_SECOND);
        if (!clock_of_type(&tables, (uint8_t)tables.change_types[i], &clock) ||
            !add_change(zone, change, clock, err))
            return false;
    }
    cm_zone_rule rule = {0};
    cm_text between_line_ends = {file.bytes + 1, file.length - 2};
    return (between_line_ends.length == 0 || cm_zone_rule_parse(between_line_ends, &rule)) &&
           add_rule(zone, &rule, change, err);
}

static bool build_index(cm_zone *zone, cm_error *err)
{
    zone->first = CM_MIN(zone->periods[0].until - 1, zone->horizon - CM_CYCLE_SECONDS);
    int64_t steps = ((zone->horizon - zone->first) >> CM_ZONE_INDEX_SHIFT) + 1;
    zone->index = cm_allocate((size_t)steps, sizeof *zone->index, err);
    if (!zone->index)
        return false;
    uint32_t period = 0;
    for (int64_t step = 0; step < steps; step++) {
        while (zone->first + (step << CM_ZONE_INDEX_SHIFT) >= zone->periods[period].until)
            period++;
        zone->index[step] = period;
    }
    return true;
}

/* Returns the size, which is 0 if there is no such file. */
static size_t read_file(const char *folder, const char *name, char bytes[MAX_FILE_SIZE])
{
    char path[PATH_MAX];
    if (strstr(name, "..") || snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path)
        return 0;
    FILE *file = fopen(path, "rbe");
    if (!file)
        return 0;
    size_t size = fread(bytes, 1, MAX_FILE_SIZE, file);
    (void)fclose(file);
    return size;
}

cm_zone *cm_zone_load(const char *name, cm_error *err)
{
    const char *folder = getenv("TZDIR");
    if (!folder || !*folder)
        folder = "/usr/share/zoneinfo";
    char bytes[MAX_FILE_SIZE];
    cm_text file = {bytes, read_file(folder, name, bytes)};
    cm_zone *zone = cm_allocate(1, sizeof *zone, err);
    if (zone && add_file(zone, file, err) && build_index(zone, err))
        return zone;
    cm_error_set(err, CM_USAGE,
                 "--timezone %s is not a zone in %s; give an IANA name, such as Europe/Berlin or "
                 "America/New_York, with its capitals",
                 cm_show(cm_text_of(name)).text, folder);
    cm_zone_free(zone);
    return NULL;
}

void cm_zone_free(cm_zone *zone)
{
    if (!zone)
        return;
    free(zone->periods);
    free(zone->index);
    free(zone);
}

bool cm_zone_offset_named(const cm_zone *zone, int64_t local, cm_text name, int32_t *offset)
{
    const cm_zone_period *period = cm_zone_period_at(zone, local);
    if (!cm_text_equal_folded(name, cm_text_of(period->clock.name)) && period->until != INT64_MAX) {
        int64_t repeated = (int64_t)period->clock.offset - period[1].clock.offset;
        period += cm_zone_fold(zone, local) >= period->until - repeated;
    }
    *offset = period->clock.offset;
    return cm_text_equal_folded(name, cm_text_of(period->clock.name));
}

static int64_t end_in_utc(const cm_zone_period *period)
{
    if (period->until == INT64_MAX)
        return INT64_MAX;
    return period->until - CM_MAX(period[0].clock.offset, period[1].clock.offset);
}

int64_t cm_zone_next_change(const cm_zone *zone, int64_t utc, int32_t *offset)
{
    const int64_t folded = utc >= zone->horizon ? cm_zone_fold(zone, utc) : utc;
    /* No wall clock is a day behind UTC. */
    const cm_zone_period *period = cm_zone_period_at(zone, folded - CM_DAY_SECONDS);
    while (end_in_utc(period) <= folded)
        period++;
    *offset = period->clock.offset;
    return period->until == INT64_MAX ? INT64_MAX : end_in_utc(period) + (utc - folded);
}
