#include "load/cases/lookalikes.h"

#include <unictype.h>
#include <unistr.h>

#include "base/notify.h"

static bool is_invisible(ucs4_t character)
{
    return uc_is_property_white_space(character) || uc_is_cntrl(character) ||
           uc_is_property_default_ignorable_code_point(character);
}

static bool outline(cm_text name, cm_buffer *plain, cm_error *err)
{
    plain->length = 0;
    if (!cm_buffer_reserve(plain, name.length, err))
        return false;
    for (size_t at = 0, size; at < name.length; at += size) {
        ucs4_t character;
        size = (size_t)u8_mbtouc(&character, (const uint8_t *)name.bytes + at, name.length - at);
        if (character >= 'A' && character <= 'Z')
            plain->bytes[plain->length++] = (char)(character - 'A' + 'a');
        else if (!is_invisible(character))
            cm_buffer_append(plain, name.bytes + at, size, err);
    }
    return true;
}

bool cm_warn_of_lookalikes(const cm_numbering *activities, const cm_observer *observer, cm_error *err)
{
    cm_dictionary seen = {0};
    cm_buffer plain = {0};
    for (size_t i = 0; i < activities->count && outline(activities->names[i], &plain, err); i++) {
        uint32_t first = cm_dictionary_add(&seen, cm_buffer_text(&plain), err);
        if (first == i)
            continue;
        if (first != CM_NO_ID)
            cm_notify(
                observer,
                "warning: the activities %s and %s differ only in letter case or blanks, and are counted "
                "apart; --rename can make them one",
                cm_show(activities->names[first]).text, cm_show(activities->names[i]).text);
        break;
    }
    cm_dictionary_free(&seen);
    cm_buffer_free(&plain);
    return cm_ok(err);
}
