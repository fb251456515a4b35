#include "formats/parquet/cells.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/padded.h"
#include "formats/parquet/numerals.h"
#include "formats/rows.h"
#include "time/calendar.h"
#include "time/format.h"

#define DATE_LENGTH (sizeof "2024-01-20" - 1)

static char *put_hex(const char *bytes, size_t count, char *out)
{
    for (size_t i = 0; i < count; i++) {
        *out++ = "0123456789abcdef"[(uint8_t)bytes[i] >> 4];
        *out++ = "0123456789abcdef"[bytes[i] & 15];
    }
    return out;
}

static char *put_uuid(const char *bytes, char *out)
{
    static const size_t groups[] = {4, 2, 2, 2, 6};
    for (size_t i = 0; i < CM_COUNT_OF(groups); bytes += groups[i++]) {
        out = put_hex(bytes, groups[i], out);
        *out++ = '-';
    }
    return out - 1;
}

/* Months, days and milliseconds. */
static char *put_interval(const char *bytes, char *out)
{
    out +=
        snprintf(out, CM_NUMBER_SIZE, "P%" PRIu32 "M%" PRIu32 "DT", cm_load32(bytes), cm_load32(bytes + 4));
    return stpcpy(out + cm_format_seconds((cm_sum)cm_load32(bytes + 8) * 1000, out), "S");
}

/* A sign, five bits of exponent around 15, and ten of fraction. */
static float float_of_half(const char *bytes)
{
    const int bits = (uint8_t)bytes[0] | (uint8_t)bytes[1] << 8, exponent = bits >> 10 & 31,
              fraction = bits & 1023;
    const float magnitude = exponent == 31 ? (fraction ? NAN : INFINITY)
                            : exponent     ? ldexpf((float)(1024 + fraction), exponent - 25)
                                           : ldexpf((float)fraction, -24);
    return bits >> 15 ? -magnitude : magnitude;
}

static char *put_time(const cm_parquet_field *field, cm_time time, char *out)
{
    /* That is how databases write the times before and after all others. */
    if (time < CM_FIRST_TIME || time > CM_LAST_TIME)
        return stpcpy(out, time < 0 ? "-infinity" : "infinity");
    const size_t length = cm_time_format(time, out);
    return out + (field->kind == CM_HOLDS_DATE ? DATE_LENGTH : field->local ? length - strlen("Z") : length);
}

static char *put_clock(cm_time since_midnight, char *out)
{
    if (since_midnight < 0 || since_midnight >= CM_DAY)
        return stpcpy(out, since_midnight == CM_DAY ? "24:00:00" : "no time of day");
    char time[CM_ISO_TIME_SIZE];
    const size_t length = cm_time_format(since_midnight, time);
    return mempcpy(out, time + DATE_LENGTH + strlen("T"), length - DATE_LENGTH - strlen("TZ"));
}

static char *put_bits_of_float(int64_t bits, size_t size, char *out)
{
    float narrow;
    double wide;
    memcpy(&narrow, &bits, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    return size == sizeof narrow ? cm_numeral_float(narrow, out) : cm_numeral_double(wide, out);
}

/* Times are in microseconds by now. */
static char *put_number(const cm_parquet_field *field, int64_t number, char *out)
{
    switch (field->kind) {
    case CM_HOLDS_INTEGER:
        return cm_numeral_integer(number, out);
    case CM_HOLDS_UNSIGNED:
        return out + cm_format_count(field->size == 4 ? (uint32_t)number : (uint64_t)number, out);
    case CM_HOLDS_TRUTH:
        return stpcpy(out, number ? "true" : "false");
    case CM_HOLDS_FLOAT:
        return put_bits_of_float(number, field->size, out);
    case CM_HOLDS_DECIMAL:
        return cm_numeral_decimal(number, field->scale, out);
    case CM_HOLDS_CLOCK:
        return put_clock(number, out);
    default:
        return put_time(field, number, out);
    }
}

static char *put_bytes(const cm_parquet_field *field, cm_text bytes, char *out)
{
    if (field->kind == CM_HOLDS_UUID)
        return put_uuid(bytes.bytes, out);
    if (field->kind == CM_HOLDS_INTERVAL)
        return put_interval(bytes.bytes, out);
    if (field->kind == CM_HOLDS_FLOAT)
        return cm_numeral_float(float_of_half(bytes.bytes), out);
    if (field->kind == CM_HOLDS_DECIMAL && bytes.length <= CM_PARQUET_DECIMAL_BYTES)
        return cm_numeral_wide_decimal(bytes, field->scale, out);
    return put_hex(bytes.bytes, bytes.length, stpcpy(out, "0x"));
}

static bool spell_bytes(cm_parquet_file *file, const cm_parquet_field *field, cm_parquet_raw raw,
                        cm_text *cells, cm_buffer *room, cm_error *err)
{
    bool is_text[CM_BATCH_ROWS];
    uint64_t needed = 0;
    for (size_t i = 0; i < raw.count; i++) {
        is_text[i] = field->kind == CM_HOLDS_BINARY && cm_padded_is_utf8(raw.texts[i]);
        needed += is_text[i] ? 0 : CM_NUMERAL_SIZE + 2 * raw.texts[i].length;
    }
    if (!cm_parquet_reserve(file, room, needed, err))
        return false;
    char *at = room->bytes;
    for (size_t i = 0; i < raw.count; i++) {
        char *end = is_text[i] ? at : put_bytes(field, raw.texts[i], at);
        cells[i] = is_text[i] ? raw.texts[i] : (cm_text){at, (size_t)(end - at)};
        at = end;
    }
    return true;
}

static void spell_numbers(const cm_parquet_field *field, const int64_t *numbers, size_t count, cm_text *cells,
                          char *at)
{
    for (size_t i = 0; i < count; i++) {
        /* The rows of a case often stand together. */
        if (i && numbers[i] == numbers[i - 1]) {
            cells[i] = cells[i - 1];
            continue;
        }
        char *end = put_number(field, numbers[i], at);
        cells[i] = (cm_text){at, (size_t)(end - at)};
        at = end;
    }
}

bool cm_parquet_spell(cm_parquet_file *file, const cm_parquet_field *field, cm_parquet_raw raw,
                      cm_text *cells, cm_buffer *room, cm_error *err)
{
    if (field->kind == CM_HOLDS_STRING) {
        if (cells != raw.texts)
            memcpy(cells, raw.texts, raw.count * sizeof *cells);
        return true;
    }
    cm_time times[CM_BATCH_ROWS];
    const bool is_time = cm_parquet_is_time(field) || field->kind == CM_HOLDS_CLOCK;
    if (is_time)
        cm_parquet_microseconds(field, raw, times);
    else if (!cm_parquet_is_number(field))
        return spell_bytes(file, field, raw, cells, room, err);
    if (!cm_parquet_reserve(file, room, raw.count * CM_NUMERAL_SIZE, err))
        return false;
    spell_numbers(field, is_time ? times : raw.numbers, raw.count, cells, room->bytes);
    return true;
}
