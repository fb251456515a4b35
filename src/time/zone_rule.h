/* The rule that ends a zone file and covers all later years, such as CET-1CEST,M3.5.0,M10.5.0/3. */
#pragma once

#include "time/zone.h"

typedef struct {
    char kind; /* 'M': a weekday of a month; 'J': a day from 1, without leap days; 0: a day from 0 */
    int month, week, day;
    int32_t seconds; /* after midnight, on the clock before the change */
} cm_zone_change;

typedef struct {
    cm_zone_clock standard, summer;
    bool has_summer;
    cm_zone_change to_summer, to_standard;
} cm_zone_rule;

bool cm_zone_rule_parse(cm_text text, cm_zone_rule *rule);

/* The local time of the change in that year, in seconds. */
int64_t cm_zone_change_in(const cm_zone_change *change, int year);
