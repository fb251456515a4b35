/* A key is the case id and the event (see spill/sort_key.h). The value is the fate, in a byte. */
#include "compare/ledger.h"

#include "spill/sort_key.h"

#define EVENT_BYTES 24
#define SIGN (UINT64_C(1) << 63)

bool cm_ledger_enter(cm_ledger *ledger, cm_text case_id, cm_event event, cm_fate fate, cm_error *err)
{
    if (!cm_buffer_reserve(&ledger->key, 2 * case_id.length + 2 + EVENT_BYTES, err))
        return false;
    char *key = ledger->key.bytes, *at = cm_key_put_text(key, case_id), value = (char)fate;
    at = cm_key_put_number(at, cm_unsigned_order(event.start));
    at = cm_key_put_number(at, cm_unsigned_order(event.end));
    at = cm_key_put_number(at, (uint64_t)event.activity << 32 | event.resource);
    return cm_sort_add(&ledger->sort, (cm_pair){{key, (size_t)(at - key)}, {&value, 1}}, err);
}

static void look_ahead(cm_ledger *ledger, cm_error *err)
{
    if (!cm_sort_next(&ledger->sort, &ledger->ahead, err))
        ledger->ahead = (cm_pair){0};
}

bool cm_ledger_close(cm_ledger *ledger, size_t memory, cm_error *err)
{
    ledger->sort.space.memory = memory;
    if (cm_sort_finish(&ledger->sort, err))
        look_ahead(ledger, err);
    return cm_team_agree(ledger->sort.space.team, err);
}

static bool read_key(cm_ledger *ledger, cm_ledger_line *line, cm_error *err)
{
    const char *key = ledger->key.bytes, *event = key + ledger->key.length - EVENT_BYTES;
    if (!cm_buffer_reserve(&ledger->case_id, ledger->key.length, err))
        return false;
    size_t length = 0;
    for (const char *at = key; at < event - 2; at += *at ? 1 : 2)
        ledger->case_id.bytes[length++] = *at;
    uint64_t names = cm_load_key64(event + 16);
    *line = (cm_ledger_line){.case_id = {ledger->case_id.bytes, length},
                             .event = {(cm_time)(cm_load_key64(event) ^ SIGN),
                                       (cm_time)(cm_load_key64(event + 8) ^ SIGN), (uint32_t)(names >> 32),
                                       (uint32_t)names}};
    return true;
}

bool cm_ledger_next(cm_ledger *ledger, cm_ledger_line *line, cm_error *err)
{
    const cm_pair *ahead = &ledger->ahead;
    ledger->key.length = 0;
    if (ahead->key.length == 0 || !cm_buffer_append(&ledger->key, ahead->key.bytes, ahead->key.length, err) ||
        !read_key(ledger, line, err))
        return false;
    for (; cm_text_equal(ahead->key, cm_buffer_text(&ledger->key)); look_ahead(ledger, err))
        line->copies[(uint8_t)*ahead->value.bytes]++;
    uint64_t matched = CM_MIN(line->copies[CM_REMOVED], line->copies[CM_ADDED]);
    line->copies[CM_REMOVED] -= matched;
    line->copies[CM_ADDED] -= matched;
    line->copies[CM_COMMON] += matched;
    return cm_ok(err);
}

void cm_ledger_free(cm_ledger *ledger)
{
    cm_sort_free(&ledger->sort);
    cm_buffer_free(&ledger->key);
    cm_buffer_free(&ledger->case_id);
}
