#include "results/inspection.h"

#include <stdio.h>
#include <unistr.h>
#include <uniwidth.h>

#include "base/json.h"
#include "base/memory.h"
#include "base/number.h"

#define ROWS_SHOWN 3
#define COLUMNS_SHOWN 200
#define WIDEST_CELL 34

/* A line of the table stands for a column of the log, so that any number of them fits a terminal. */
enum { POSITION, NAME, ROLES, FIRST_ROW, CELLS = FIRST_ROW + ROWS_SHOWN };

typedef struct {
    char text[4 * WIDEST_CELL + 8];
    size_t length;
    int width;
} cell;

/* Control characters would act on the terminal, so each becomes a question mark. */
static void add_to_cell(cell *c, cm_text text)
{
    for (size_t at = 0; at < text.length;) {
        ucs4_t character;
        size_t size = (size_t)u8_mbtouc(&character, (const uint8_t *)text.bytes + at, text.length - at);
        int width = character ? uc_width(character, "UTF-8") : -1;
        bool full = c->width + 2 > WIDEST_CELL || c->length + 8 > sizeof c->text;
        cm_text shown = full        ? cm_text_of("…")
                        : width < 0 ? cm_text_of("?")
                                    : (cm_text){text.bytes + at, size};
        memcpy(c->text + c->length, shown.bytes, shown.length);
        c->length += shown.length;
        c->width += full || width < 0 ? 1 : width;
        at = full ? text.length : at + size;
    }
}

static cell cell_of(const json_t *string)
{
    cell c = {0};
    add_to_cell(&c, cm_json_as_text(string));
    return c;
}

/* Line 0 is the heading. */
static cell cell_at(const json_t *file, size_t line, size_t place)
{
    const json_t *column = json_array_get(json_object_get(file, "columns"), line - 1);
    const json_t *row = json_array_get(json_object_get(file, "first_rows"), place - FIRST_ROW);
    const json_t *roles = json_object_get(column, "roles");
    cell c = {0};
    if (line == 0 && place < FIRST_ROW)
        add_to_cell(&c, cm_text_of((const char *[]){"#", "Column", "Read as"}[place]));
    else if (line == 0 && row)
        c.width = snprintf(c.text, sizeof c.text, "Row %zu", place - FIRST_ROW + 1);
    else if (place == POSITION)
        c.width = snprintf(c.text, sizeof c.text, "%zu", line);
    else if (place != ROLES)
        c = cell_of(place == NAME ? json_object_get(column, "name") : json_array_get(row, line - 1));
    else
        for (size_t i = 0; i < json_array_size(roles); i++)
            c.width += snprintf(c.text + c.width, sizeof c.text - (size_t)c.width, "%s%s", i ? ", " : "",
                                json_string_value(json_array_get(roles, i)));
    return c;
}

static void add_table(const json_t *file, cm_buffer *text, cm_error *err)
{
    size_t columns = json_array_size(json_object_get(file, "columns")),
           shown = CM_MIN(columns, COLUMNS_SHOWN);
    int widths[CELLS] = {0};
    for (size_t line = 0; line <= shown; line++)
        for (size_t place = 0; place < CELLS; place++)
            widths[place] = CM_MAX(widths[place], cell_at(file, line, place).width);
    for (size_t line = 0; line <= shown; line++) {
        int gap = 0;
        for (size_t place = 0; place < CELLS; place++) {
            cell c = cell_at(file, line, place);
            if (c.text[0])
                cm_buffer_print(text, err, "%*s%s", gap + 2, "", c.text);
            gap = (c.text[0] ? 0 : gap + 2) + widths[place] - c.width;
        }
        cm_buffer_print(text, err, "\n");
    }
    if (shown < columns)
        cm_buffer_print(text, err, "  and %s more columns, which --json lists\n",
                        cm_show_count(columns - shown).text);
}

static void add_file(const json_t *file, cm_buffer *text, cm_error *err)
{
    cm_buffer_print(text, err, "%s: %s; %s", cm_json_string_at(file, "path"),
                    cm_json_string_at(file, "format"), cm_show_size(cm_json_count_at(file, "bytes")).text);
    if (cm_json_string_at(file, "compression"))
        cm_buffer_print(text, err, ", %s", cm_json_string_at(file, "compression"));
    bool whole = json_is_false(json_object_get(file, "sliced"));
    cm_buffer_print(text, err, "%s\n\n", whole ? ", decoded by one rank" : "");
    add_table(file, text, err);
    cm_buffer_print(text, err, "\n");
}

static void add_size(const json_t *inspection, cm_buffer *text, cm_error *err)
{
    const char *about = json_is_true(json_object_get(inspection, "sampled")) ? "about " : "";
    if (cm_json_count_at(inspection, "files") > 1)
        cm_buffer_print(text, err, "Files:      %s with %s; looked into %s\n",
                        cm_show_count(cm_json_count_at(inspection, "files")).text,
                        cm_show_size(cm_json_count_at(inspection, "bytes")).text,
                        cm_show_count(cm_json_count_at(inspection, "files_sampled")).text);
    cm_buffer_print(text, err, "Rows:       %s%s", about,
                    cm_show_count(cm_json_count_at(inspection, "rows")).text);
    if (cm_json_count_at(inspection, "bad_rows"))
        cm_buffer_print(text, err, ", of which %s%s bad", about,
                        cm_show_count(cm_json_count_at(inspection, "bad_rows")).text);
    bool paired = strcmp(cm_json_string_at(inspection, "lifecycle"), "pair") == 0;
    cm_buffer_print(text, err, "\nEvents:     %s%s (--lifecycle %s)\n", paired ? "about " : about,
                    cm_show_count(cm_json_count_at(inspection, "events")).text,
                    cm_json_string_at(inspection, "lifecycle"));
    cm_buffer_print(text, err,
                    "Memory:     about %s to mine on one rank without spilling; more ranks share it\n",
                    cm_show_size(cm_json_count_at(inspection, "memory_bytes")).text);
}

static void add_times(const json_t *inspection, cm_buffer *text, cm_error *err)
{
    const char *order = cm_json_string_at(inspection, "day_order");
    if (cm_json_string_at(inspection, "first_time"))
        cm_buffer_print(text, err, "Times:      %s to %s%s\n", cm_json_string_at(inspection, "first_time"),
                        cm_json_string_at(inspection, "last_time"),
                        json_is_true(json_object_get(inspection, "sampled")) ? " in the sample" : "");
    if (order)
        cm_buffer_print(text, err, "Dates:      %s%s%s\n", order,
                        cm_json_string_at(inspection, "day_order_from") ? ", from " : "",
                        cm_json_string_at(inspection, "day_order_from")
                            ? cm_json_string_at(inspection, "day_order_from")
                            : "");
}

static void add_lines(const char *label, const json_t *lines, cm_buffer *text, cm_error *err)
{
    for (size_t i = 0; i < json_array_size(lines); i++)
        cm_buffer_print(text, err, "%-12s%s\n", label, json_string_value(json_array_get(lines, i)));
}

static int append_bytes(const char *bytes, size_t size, void *text)
{
    return cm_buffer_append(text, bytes, size, &(cm_error){0}) ? 0 : -1;
}

bool cm_inspection_text(const json_t *inspection, bool as_json, cm_buffer *text, cm_error *err)
{
    if (!inspection || (as_json && json_dump_callback(inspection, append_bytes, text, JSON_INDENT(2)) != 0))
        return cm_fail_memory(err);
    if (as_json)
        return cm_buffer_print(text, err, "\n");
    const json_t *readings = json_object_get(inspection, "readings");
    for (size_t i = 0; i < json_array_size(readings); i++)
        add_file(json_array_get(readings, i), text, err);
    add_size(inspection, text, err);
    add_times(inspection, text, err);
    add_lines("Problem:", json_object_get(inspection, "problems"), text, err);
    add_lines("Hint:", json_object_get(inspection, "hints"), text, err);
    cm_buffer_print(text, err, "\n%s\n", cm_json_string_at(inspection, "command"));
    return cm_ok(err);
}
