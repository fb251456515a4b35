/* A workbook holds a time as a number of days. Only the cell's format says that it is one. */
#pragma once

#include "formats/parquet/numerals.h"

/* What a format shows. Any but the first is a time. */
typedef enum {
    CM_SHOWS_NUMBER,
    CM_SHOWS_DATE,
    CM_SHOWS_CLOCK,
    CM_SHOWS_DATE_AND_CLOCK,
    CM_SHOWS_DURATION
} cm_shows;

/* Of a format that a workbook has by its number alone, and of one with a code such as "dd/mm/yy hh:mm". */
cm_shows cm_shows_of_builtin(uint64_t number);
cm_shows cm_shows_of_code(const char *code);

/* Spells days as 2024-01-20T10:00:00.250, to the millisecond. A date at midnight has no clock unless it shows
 * one, and less than a day is a clock alone. False for what is outside the calendar. */
bool cm_spell_days(double days, cm_shows shows, bool from_1904, char room[CM_NUMERAL_SIZE], cm_text *text);
