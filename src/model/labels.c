#include "model/labels.h"

#include <unictype.h>
#include <unistr.h>

#define REPLACEMENT "\xef\xbf\xbd"

/* Takes the first character off a text, and returns its bytes. One that is not UTF-8 counts as U+FFFD. */
static cm_text take_character(cm_text *text, ucs4_t *character)
{
    cm_text taken = {text->bytes, (size_t)u8_mbtouc(character, (const uint8_t *)text->bytes, text->length)};
    *text = cm_text_after(*text, taken.length);
    return taken;
}

bool cm_append_with_single_blanks(cm_buffer *out, cm_text name, cm_error *err)
{
    size_t begin = out->length;
    for (bool after_blank = false; name.length;) {
        ucs4_t character;
        cm_text bytes = take_character(&name, &character);
        bool is_blank = uc_is_property_white_space(character);
        if (!is_blank && after_blank && out->length > begin)
            cm_buffer_append(out, " ", 1, err);
        if (!is_blank)
            cm_buffer_append(out, bytes.bytes, bytes.length, err);
        after_blank = is_blank;
    }
    return cm_buffer_reserve(out, 0, err) && cm_ok(err);
}

static bool xml_holds(ucs4_t character)
{
    return character == '\t' || character == '\n' || character == '\r' ||
           (character >= ' ' && (character < 0xfffd || character > 0xffff));
}

static void append_as_xml_holds_it(cm_buffer *out, cm_text name, cm_error *err)
{
    while (name.length) {
        ucs4_t character;
        cm_text bytes = take_character(&name, &character);
        bytes = xml_holds(character) ? bytes : cm_text_of(REPLACEMENT);
        cm_buffer_append(out, bytes.bytes, bytes.length, err);
    }
}

static uint32_t find_label(const cm_net *net, cm_text name, cm_error *err)
{
    if (!net->has_single_blanks)
        return cm_dictionary_find(&net->labels, name);
    cm_buffer spelled = {0};
    uint32_t label = cm_append_with_single_blanks(&spelled, name, err)
                         ? cm_dictionary_find(&net->labels, cm_buffer_text(&spelled))
                         : CM_NO_ID;
    cm_buffer_free(&spelled);
    return label;
}

uint32_t cm_net_label_of(const cm_net *net, cm_text activity, cm_error *err)
{
    uint32_t label = find_label(net, activity, err);
    if (label != CM_NO_ID)
        return label;
    cm_buffer held = {0};
    append_as_xml_holds_it(&held, activity, err);
    label = held.length ? find_label(net, cm_buffer_text(&held), err) : CM_NO_ID;
    cm_buffer_free(&held);
    return label;
}
