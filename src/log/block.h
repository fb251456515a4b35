/* A block of ordered cases: flat arrays that hold one case's events after another's, each case in its order.
 * Everything after loading works on blocks, in loops over all their events, where a loop for each case would
 * spend its time mispredicting its end. */
#pragma once

#include "log/event.h"
#include "log/schema.h"

/* A part of a block's text. */
typedef struct {
    uint32_t offset, length;
} cm_span;

/* The arrays that only some blocks have. */
enum {
    CM_HAS_ENDS = 1, /* without it, `ends` is `starts` */
    CM_HAS_PAIRED = 2,
    CM_HAS_VERDICTS = 4,
    CM_HAS_POSITIONS = 8,
    CM_HAS_CELLS = 16,
    CM_HAS_IDS = 32,
};

/* A code with this bit has, in its other bits, the offset of a plain packed cell in the block's text. Any
 * other is an index into its column's values. Equal codes mean equal texts, but unequal ones need not differ.
 */
#define CM_PLAIN_CODE (UINT32_C(1) << 31)

/* A view. It holds whole cases, or one stretch of a case that is too large for memory. Such a case comes in
 * consecutive blocks, with its id. No block and no case is empty. */
typedef struct {
    const cm_schema *schema;
    unsigned parts;
    size_t count, case_count, capacity;
    bool opens, closes; /* both are true for whole cases */
    uint32_t bucket;    /* where its cases are from. On one rank these ascend, unless the ranks share work */
    cm_text text;       /* padded */

    /* By event. The first four have room at index -1, for the event before a stretch. */
    cm_time *starts, *ends;
    uint32_t *activities, *resources;
    uint32_t *cases;    /* the index of its case */
    uint8_t *paired;    /* 1 if it was made of two rows */
    uint64_t *verdicts; /* the predicates that it fails */
    cm_position *positions;
    cm_span *cells;  /* packed */
    uint32_t *codes; /* `capacity` for each slot of the schema */

    /* By case. */
    uint32_t *firsts; /* the index of its first event; one more has `count` */
    cm_span *ids;
} cm_block;

/* Takes a block, which is valid during the call only. Cases come in no particular order. Never collective. */
typedef struct {
    bool (*take)(void *context, const cm_block *block, cm_error *err);
    void *context;
} cm_block_sink;

/* Gives a block whose `schema` and `parts` are set its arrays for so many events and cases. They lie in
 * `memory`, whose length then covers them.  */
bool cm_block_lay_out(cm_block *block, cm_buffer *memory, size_t events, size_t cases, cm_error *err);

/* Makes `to` a block with arrays of its own, in `memory`, and no room to spare. It borrows the text. */
bool cm_block_copy(const cm_block *from, cm_block *to, cm_buffer *memory, cm_error *err);

/* Points such a block to where the bytes of that memory are now. */
void cm_block_place(cm_block *block, char *memory);

/* Appends a cm_event for each of so many events. */
bool cm_block_append_events(const cm_block *block, size_t first, size_t count, cm_buffer *events,
                            cm_error *err);

/* The rows of the input that the events in [first, end) were made of. */
uint64_t cm_block_rows(const cm_block *block, size_t first, size_t end);

static inline cm_text cm_block_span(const cm_block *block, cm_span span)
{
    return (cm_text){block->text.bytes + span.offset, span.length};
}

static inline cm_text cm_block_id(const cm_block *block, size_t index)
{
    return cm_block_span(block, block->ids[index]);
}

static inline cm_event cm_block_event(const cm_block *block, size_t event)
{
    return (cm_event){block->starts[event], block->ends[event], block->activities[event],
                      block->resources[event]};
}

static inline bool cm_block_opens_case(const cm_block *block, size_t event)
{
    return block->opens && event == block->firsts[block->cases[event]];
}

/* The first of the events in [from, end) that has the activity, or `end`. */
static inline uint32_t cm_block_next(const cm_block *block, uint32_t activity, uint32_t from, uint32_t end)
{
    while (from < end && block->activities[from] != activity)
        from++;
    return from;
}

/* The cases that end in this block are the first so many. */
static inline size_t cm_block_closed(const cm_block *block)
{
    return block->case_count - !block->closes;
}

/* By event, for a column that has a slot. An empty cell is CM_CODE_EMPTY. */
static inline uint32_t *cm_block_codes(const cm_block *block, uint32_t column)
{
    return block->codes + block->schema->columns[column].slot * block->capacity;
}

/* Padded. */
static inline cm_text cm_block_value(const cm_block *block, uint32_t column, uint32_t code)
{
    if (code < CM_PLAIN_CODE)
        return block->schema->columns[column].values[code];
    const char *cell = block->text.bytes + (code - CM_PLAIN_CODE);
    return cm_cell_take(&cell).text;
}
