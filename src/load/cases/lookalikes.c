#include "load/cases/lookalikes.h"

#include <stdlib.h>
#include <unicase.h>
#include <unictype.h>
#include <unistr.h>

#include "base/memory.h"
#include "base/notify.h"

#define MOST_WARNINGS 5

static bool is_invisible(ucs4_t character)
{
    return uc_is_property_white_space(character) || uc_is_cntrl(character) ||
           uc_is_property_default_ignorable_code_point(character);
}

/* What word processors put in place of what was typed, or 0. */
static char typed_mark(ucs4_t character)
{
    const bool quotes = uc_is_property_quotation_mark(character) || character == '`' || character == L'´' ||
                        character == L'ʼ' || character == L'′';
    return (char)(quotes ? '\'' : uc_is_property_dash(character) ? '-' : 0);
}

typedef enum { CASE_AND_BLANKS, ACCENTS, MARKS } difference;

static const char *const difference_names[] = {[CASE_AND_BLANKS] = "letter case or blanks",
                                               [ACCENTS] =
                                                   "how their accents are encoded (composed or decomposed)",
                                               [MARKS] = "the shape of quotes or dashes (curly or straight)"};

/* The name without the differences up to `ignored`. */
static bool outline(cm_text name, difference ignored, cm_buffer *plain, cm_error *err)
{
    size_t length = 0;
    uint8_t *folded = u8_casefold((const uint8_t *)name.bytes, name.length, NULL,
                                  ignored >= ACCENTS ? UNINORM_NFC : NULL, NULL, &length);
    plain->length = 0;
    if (!folded)
        return cm_fail_memory(err);
    for (size_t at = 0, size; at < length; at += size) {
        ucs4_t character;
        size = (size_t)u8_mbtouc(&character, folded + at, length - at);
        if (ignored >= MARKS && typed_mark(character))
            cm_buffer_append(plain, &(char){typed_mark(character)}, 1, err);
        else if (!is_invisible(character))
            cm_buffer_append(plain, folded + at, size, err);
    }
    free(folded);
    return cm_ok(err);
}

static void warn(cm_text one, cm_text other, const cm_observer *observer, cm_error *err)
{
    cm_buffer a = {0}, b = {0};
    difference found = CASE_AND_BLANKS;
    while (found < MARKS && outline(one, found, &a, err) && outline(other, found, &b, err) &&
           !cm_text_equal(cm_buffer_text(&a), cm_buffer_text(&b)))
        found++;
    cm_notify(observer,
              "warning: the activities %s and %s differ only in %s, and are counted apart; --rename can make "
              "them one",
              cm_show(one).text, cm_show(other).text, difference_names[found]);
    cm_buffer_free(&a);
    cm_buffer_free(&b);
}

bool cm_warn_of_lookalikes(const cm_numbering *activities, const cm_observer *observer, cm_error *err)
{
    cm_dictionary seen = {0};
    cm_buffer plain = {0};
    size_t twins = 0, *first_with = cm_allocate(activities->count, sizeof *first_with, err);
    for (size_t i = 0;
         i < activities->count && cm_ok(err) && outline(activities->names[i], MARKS, &plain, err); i++) {
        const size_t known = seen.count, id = cm_dictionary_add(&seen, cm_buffer_text(&plain), err);
        if (id == known)
            first_with[id] = i;
        else if (id < known && ++twins <= MOST_WARNINGS)
            warn(activities->names[first_with[id]], activities->names[i], observer, err);
    }
    if (twins > MOST_WARNINGS)
        cm_notify(observer, "warning: in all, %zu activities look like another", twins);
    free(first_with);
    cm_dictionary_free(&seen);
    cm_buffer_free(&plain);
    return cm_ok(err);
}
