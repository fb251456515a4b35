/* Chooses the sheet: the one whose header fits best, among those that --sheet names. */
#include <stdlib.h>

#include "base/memory.h"
#include "base/varint.h"
#include "formats/columns/find.h"
#include "formats/columns/fit.h"
#include "formats/workbook/header.h"
#include "formats/workbook/workbook.h"

typedef struct {
    cm_book book;
    const cm_options *options;
    bool *named; /* by sheet */
    bool any_named;

    unsigned best_score; /* 0 while all sheets were empty */
    size_t best;
    cm_header tied; /* the names of all with that score */
} chooser;

/* As a COL is found: by its name, or else by its position. */
static size_t sheet_named(const cm_header *names, const char *name)
{
    const cm_candidates found = cm_columns_named(names, names->count, name);
    return found.fit ? found.first : cm_part_number(cm_text_of(name), names->count, 0) - 1;
}

/* The table of a join need not have the sheets that are named for the log. */
static bool find_named(chooser *c, cm_error *err)
{
    const cm_words *asked = &c->options->sheets;
    const cm_header *names = &c->book.sheet_names;
    c->named = cm_allocate(names->count, sizeof *c->named, err);
    for (size_t i = 0; c->named && i < asked->count; i++) {
        const size_t sheet = sheet_named(names, asked->items[i]);
        if (sheet < names->count)
            c->any_named = c->named[sheet] = true;
    }
    if (asked->count && !c->any_named && !c->options->table_keys.count)
        return cm_fail(err, "%s has no sheet %s. It has: %s", c->book.input->path,
                       cm_show(cm_text_of(asked->items[0])).text, cm_header_listing(names).text);
    return cm_ok(err);
}

/* The fit counts most, and then being named. */
static unsigned score_of(chooser *c, size_t index, cm_error *err)
{
    cm_sheet sheet;
    cm_sheet_head head;
    cm_header header = {0};
    unsigned score = 0;
    if (cm_sheet_open(&sheet, &c->book, index, err) &&
        cm_sheet_find_header(&sheet, c->options, &head, &header, err) && header.count)
        score = 2 * (1 + (unsigned)cm_header_fit(&header, c->options, false)) + c->named[index];
    cm_header_free(&header);
    cm_sheet_close(&sheet);
    return score;
}

static bool compare_sheets(chooser *c, cm_error *err)
{
    for (size_t sheet = 0; sheet < c->book.sheet_names.count && cm_ok(err); sheet++) {
        const bool competes = c->named[sheet] || !c->any_named || c->options->table_keys.count;
        const unsigned score =
            competes && c->book.sheet_members[sheet] != CM_NO_MEMBER ? score_of(c, sheet, err) : 0;
        if (score > c->best_score) {
            cm_header_free(&c->tied);
            c->best_score = score;
            c->best = sheet;
        }
        if (score && score == c->best_score)
            cm_header_add(&c->tied, cm_header_name(&c->book.sheet_names, sheet), err);
    }
    return cm_ok(err);
}

/* Where no sheet fits and one comes nearest, that one is taken: the error about its columns says most. */
static bool check_choice(const chooser *c, cm_input *input, cm_error *err)
{
    const bool fits = c->best_score / 2 == 1 + CM_FITS;
    if (c->tied.count == 1)
        return true;
    input->facts.foreign = !fits && !c->any_named;
    if (c->tied.count == 0)
        return cm_fail(err, "%s has %s empty, so it has no events", input->path,
                       c->any_named ? "that sheet, but it is" : "only sheets that are");
    return cm_fail(err, "%s has %s whose header fits; choose one with --sheet: %s", input->path,
                   fits ? "more than one sheet" : "no sheet",
                   cm_header_listing(fits ? &c->tied : &c->book.sheet_names).text);
}

bool cm_workbook_examine(cm_input *input, const cm_options *options, cm_error *err)
{
    chooser c = {.options = options};
    input->facts.sliced = false;
    input->facts.decoded_size = 0;
    if (cm_book_open(&c.book, input, err) && find_named(&c, err) && compare_sheets(&c, err) &&
        check_choice(&c, input, err)) {
        const cm_text name = cm_header_name(&c.book.sheet_names, c.best);
        input->details->sheet = cm_format(err, "%.*s", (int)name.length, name.bytes);
        input->facts.memory_held = c.book.strings.part.size; /* the XML is longer than its strings */
        cm_varint_append(&input->details->notes, c.best, err);
    }
    cm_header_free(&c.tied);
    free(c.named);
    cm_book_close(&c.book);
    return cm_ok(err);
}
