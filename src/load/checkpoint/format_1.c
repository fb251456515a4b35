/*   head            8 bytes   from its lowest bit: the id's length (8 bits), whether there is an end and a
 * detail (1 each), and the ids of the transition (10), the activity (20) and the resource (24) start 8 end 8
 * only if it differs from the start id length       4         only if the head says 255 detail length   4
 * only if there is a detail case id                   empty if it is that of the record before detail a byte
 * that says which members follow, those members, and the payload */
#include "load/checkpoint/format_1.h"

#include "base/varint.h"
#include "log/cells.h"
#include "log/transition.h"

enum { LEAST = 16, LONG_ID = 255, HAS_END = 1 << 8, HAS_DETAIL = 1 << 9, TRANSITION_SHIFT = 10 };
enum { POSITION = 1, TRACE = 2, VERDICT = 4, ORDER = 8, INSTANCE = 16 };

typedef struct {
    uint64_t head, start, end, position, trace, verdict;
    cm_sum order;
    cm_text id, instance, payload;
} old_record;

static void read_detail(cm_text detail, old_record *old)
{
    const char members = detail.bytes[0], *at = detail.bytes + 1;
    old->position = members & POSITION ? cm_varint_take(&at) : 0;
    old->trace = members & TRACE ? cm_varint_take(&at) : 0;
    old->verdict = members & VERDICT ? cm_varint_take(&at) : 0;
    if (members & ORDER) {
        memcpy(&old->order, at, sizeof old->order);
        at += sizeof old->order;
    }
    if (members & INSTANCE)
        old->instance = cm_counted_take(&at);
    old->payload = cm_text_after(detail, (size_t)(at - detail.bytes));
}

static size_t take_length(const char **at)
{
    *at += sizeof(uint32_t);
    return cm_load32(*at - sizeof(uint32_t));
}

static bool take_old(cm_text *bytes, old_record *old)
{
    if (bytes->length < LEAST)
        return false;
    const uint64_t head = cm_load64(bytes->bytes);
    const char *at = bytes->bytes + LEAST + (head & HAS_END ? sizeof(cm_time) : 0);
    *old = (old_record){.head = head,
                        .start = cm_load64(bytes->bytes + sizeof head),
                        .end = cm_load64(at - sizeof(cm_time)),
                        .order = CM_NO_ORDER};
    const size_t id_length = (head & LONG_ID) == LONG_ID ? take_length(&at) : head & LONG_ID,
                 detail_length = head & HAS_DETAIL ? take_length(&at) : 0;
    const size_t size = (size_t)(at - bytes->bytes) + id_length + detail_length;
    if (size > bytes->length)
        return false;
    old->id = (cm_text){at, id_length};
    if (detail_length)
        read_detail((cm_text){at + id_length, detail_length}, old);
    *bytes = cm_text_after(*bytes, size);
    return true;
}

/* The payload of `convert` has each further cell behind its length. That of --by is its one cell, or a byte
 * that points to the event. */
static bool pack_cells(const old_record *old, const cm_schema *schema, cm_buffer *cells, cm_error *err)
{
    const char *at = old->payload.bytes;
    for (uint32_t column = 0; at && column < schema->further_count; column++)
        cm_cell_append_plain(cells, column, cm_counted_take(&at), err);
    const uint32_t code = cm_text_equal(old->payload, cm_text_of("\xfe"))   ? CM_CODE_ITS_ACTIVITY
                          : cm_text_equal(old->payload, cm_text_of("\xff")) ? CM_CODE_ITS_RESOURCE
                                                                            : CM_CODE_EMPTY;
    char pointer[CM_CELL_HEAD];
    cm_cell_put_code(pointer, 0, code);
    if (schema->further_count == 0 && schema->named_end > 0 && code != CM_CODE_EMPTY)
        cm_buffer_append(cells, pointer, sizeof pointer, err);
    else if (schema->further_count == 0 && schema->named_end > 0)
        cm_cell_append_plain(cells, 0, old->payload, err);
    return cm_ok(err) && (schema->instance == CM_NO_ID ||
                          cm_cell_append_plain(cells, schema->instance, old->instance, err));
}

static void put_fields(const old_record *old, const cm_record_layout *layout, char *record)
{
    const uint64_t values[] = {old->end, old->start, old->position, old->trace, old->verdict};
    const uint32_t places[] = {layout->end, CM_RECORD_START, layout->position, layout->trace,
                               layout->verdict};
    for (size_t i = 0; i < CM_COUNT_OF(places); i++)
        if (places[i])
            cm_store64(record + places[i], values[i]);
    if (layout->lifecycle)
        cm_record_set_transition(layout, record,
                                 (uint32_t)(old->head >> TRANSITION_SHIFT) & CM_MOST_TRANSITIONS);
    if (layout->order)
        memcpy(record + layout->order, &old->order, sizeof old->order);
}

bool cm_upgrade_record(cm_text *bytes, const cm_record_layout *layout, const cm_schema *schema,
                       cm_buffer *record, cm_error *err)
{
    old_record old;
    cm_buffer cells = {0};
    const bool upgraded = take_old(bytes, &old) && pack_cells(&old, schema, &cells, err) &&
                          cm_buffer_reserve(record, cm_record_room(layout, old.id.length, cells.length), err);
    if (upgraded) {
        const char *names = (const char *)&old.head; /* which have kept their places */
        put_fields(&old, layout, record->bytes);
        char *at = cm_record_begin(layout, record->bytes,
                                   cm_record_names(cm_record_activity(names), cm_record_resource(names)),
                                   old.id, cells.length);
        if (cells.length)
            memcpy(at, cells.bytes, cells.length);
    }
    cm_buffer_free(&cells);
    return upgraded;
}
