#include "load/projector.h"

#include <stdlib.h>

#include "base/memory.h"

/* The homes of the roles follow those of the held columns. */
static uint32_t *slot_of(const cm_projector *p, uint32_t home)
{
    return &p->slots[home < CM_IN_CASE_IDS ? home : p->held->column_count + (home - CM_IN_CASE_IDS)];
}

static cm_column *add_column(cm_projector *p, cm_text name, uint32_t home, cm_error *err)
{
    const uint32_t index = cm_schema_add(p->schema, name, err);
    if (index == CM_NO_ID)
        return NULL;
    cm_column *column = &p->schema->columns[index];
    p->homes[index] = home;
    if (home < CM_IN_CASE_IDS) {
        const cm_column *held = &p->held->columns[home];
        *column = (cm_column){column->name, CM_NO_ID,          held->declared,
                              held->values, held->value_count, held->own_count};
    }
    return column;
}

static void decode(cm_projector *p, cm_column *column, uint32_t home)
{
    uint32_t *slot = slot_of(p, home);
    if (*slot == CM_NO_ID)
        *slot = p->schema->slot_count++;
    column->slot = *slot;
}

static bool has_home(const cm_projector *p, uint32_t home)
{
    for (uint32_t column = 0; column < p->schema->column_count; column++)
        if (p->homes[column] == home)
            return true;
    return false;
}

/* The roles are kept anyway. */
static void add_kept(cm_projector *p, const cm_catalog *catalog, const char *name, cm_error *err)
{
    const uint32_t home = cm_catalog_find(catalog, name, "--keep", err);
    if (home >= CM_IN_CASE_IDS || has_home(p, home))
        return;
    cm_column *column = add_column(p, cm_buffer_text(&p->held->columns[home].name), home, err);
    if (column)
        column->declared = true;
}

/* Unless cells are packed anew, each held column keeps its number. Those after the further ones get no names,
 * as the question's own are to be found in their place. */
static void add_held(cm_projector *p, const cm_catalog *catalog, const cm_words *kept, cm_error *err)
{
    const cm_schema *held = p->held;
    for (size_t i = 0; i < kept->count && cm_ok(err); i++)
        add_kept(p, catalog, kept->items[i], err);
    p->repacks = kept->count > 0;
    p->schema->further_count = p->repacks ? p->schema->column_count : held->further_count;
    for (uint32_t home = 0; home < held->column_count && cm_ok(err); home++) {
        const bool is_suspensions = home == held->suspensions,
                   has_name = is_suspensions || home < held->further_count;
        if (p->repacks && !is_suspensions)
            continue;
        cm_column *column =
            add_column(p, has_name ? cm_buffer_text(&held->columns[home].name) : cm_text_of(""), home, err);
        if (column && is_suspensions) {
            p->schema->suspensions = p->schema->column_count - 1;
            decode(p, column, home);
        }
    }
}

/* An activity's code is its id plus one, and a resource's is its id, so that both have CM_CODE_EMPTY. */
static bool list_role_values(cm_projector *p, cm_error *err)
{
    const cm_numbering *activities = &p->held->activities;
    if (!(p->role_values = cm_allocate(1 + activities->count, sizeof *p->role_values, err)))
        return false;
    p->role_values[CM_CODE_EMPTY] = p->held->resources.names[CM_NO_RESOURCE];
    memcpy(p->role_values + 1, activities->names, activities->count * sizeof *p->role_values);
    return true;
}

static void add_named(cm_projector *p, const cm_catalog *catalog, cm_column_request request, cm_error *err)
{
    const uint32_t home = cm_catalog_find(catalog, request.name, request.option, err);
    cm_column *column = home == CM_NO_ID ? NULL : add_column(p, cm_text_of(request.name), home, err);
    if (!column)
        return;
    decode(p, column, home);
    if (home < CM_IN_CASE_IDS)
        return;
    column->values = home == CM_IN_RESOURCES ? p->held->resources.names : p->role_values;
    column->own_count = column->value_count =
        (uint32_t)(home == CM_IN_RESOURCES    ? p->held->resources.count
                   : home == CM_IN_ACTIVITIES ? 1 + p->held->activities.count
                                              : 1);
}

bool cm_projector_init(cm_projector *p, const cm_schema *held, const cm_catalog *catalog,
                       const cm_words *kept, const cm_projection *projection, cm_schema *schema,
                       cm_error *err)
{
    const size_t homes = held->column_count + (CM_IN_TIMES - CM_IN_CASE_IDS);
    *schema = (cm_schema){.activities = held->activities,
                          .resources = held->resources,
                          .timed = held->timed,
                          .instance = CM_NO_ID,
                          .suspensions = CM_NO_ID};
    *p = (cm_projector){.held = held,
                        .schema = schema,
                        .homes =
                            cm_allocate(held->column_count + projection->named_count, sizeof *p->homes, err),
                        .slots = cm_allocate(homes, sizeof *p->slots, err),
                        .packed = cm_allocate(held->column_count, sizeof *p->packed, err)};
    if (!cm_ok(err) || !list_role_values(p, err))
        return false;
    for (size_t home = 0; home < homes; home++)
        p->slots[home] = CM_NO_ID;
    add_held(p, catalog, kept, err);
    for (size_t i = 0; i < projection->named_count && cm_ok(err); i++)
        add_named(p, catalog, projection->named[i], err);
    schema->named_end = schema->column_count;
    return cm_ok(err);
}

void cm_projector_free(cm_projector *p)
{
    for (uint32_t column = 0; p->schema && column < p->schema->column_count; column++)
        cm_buffer_free(&p->schema->columns[column].name);
    if (p->schema)
        free(p->schema->columns);
    free(p->homes);
    free(p->slots);
    free(p->role_values);
    free(p->packed);
    cm_buffer_free(&p->codes);
    cm_buffer_free(&p->text);
    cm_buffer_free(&p->spans);
}

/* NULL if the question does not use them. */
static uint32_t *codes_of(const cm_projector *p, const cm_block *block, uint32_t home)
{
    const uint32_t slot = *slot_of(p, home);
    return slot == CM_NO_ID ? NULL : block->codes + slot * block->capacity;
}

static void decode_cells(const cm_projector *p, const cm_block *block)
{
    uint32_t end = p->held->column_count; /* cells ascend, so those from here on need no look */
    while (end && p->slots[end - 1] == CM_NO_ID)
        end--;
    const uint32_t *slots = p->slots;
    uint32_t *restrict codes = block->codes;
    for (size_t i = 0, count = end ? block->count : 0; i < count; i++) {
        const cm_text cells = cm_block_span(block, block->cells[i]);
        for (const char *at = cells.bytes; at < cells.bytes + cells.length;) {
            const uint32_t offset = (uint32_t)(at - block->text.bytes);
            const cm_cell cell = cm_cell_take(&at);
            if (slots[cell.column] != CM_NO_ID)
                codes[slots[cell.column] * block->capacity + i] =
                    cell.code < CM_CELL_PLAIN ? cell.code : CM_PLAIN_CODE | offset;
            if (cell.column + 1 >= end)
                break;
        }
    }
}

static void decode_names(const cm_projector *p, const cm_block *block)
{
    uint32_t *activities = codes_of(p, block, CM_IN_ACTIVITIES),
             *resources = codes_of(p, block, CM_IN_RESOURCES);
    for (size_t i = 0; activities && i < block->count; i++)
        activities[i] = 1 + block->activities[i];
    if (resources)
        memcpy(resources, block->resources, block->count * sizeof *resources);
}

/* A code can only point to a cell, so each id is added to the text as one. */
static void decode_ids(cm_projector *p, const cm_block *block, uint32_t *codes, cm_error *err)
{
    for (size_t c = 0; c < block->case_count; c++) {
        for (size_t i = block->firsts[c]; i < block->firsts[c + 1]; i++)
            codes[i] = CM_PLAIN_CODE | (uint32_t)p->text.length;
        cm_cell_append_plain(&p->text, 0, cm_block_id(block, c), err);
    }
}

static cm_span repack(cm_projector *p, cm_text cells, cm_error *err)
{
    memset(p->packed, 0, p->held->column_count * sizeof *p->packed);
    for (const char *at = cells.bytes; at < cells.bytes + cells.length;) {
        const char *begin = at;
        const uint32_t home = cm_cell_take(&at).column;
        p->packed[home] = (cm_text){begin, (size_t)(at - begin)};
    }
    const size_t begin = p->text.length;
    const uint32_t count = p->schema->further_count + (p->schema->suspensions != CM_NO_ID);
    for (uint32_t column = 0; column < count; column++) {
        const cm_text cell = p->packed[p->homes[column]];
        if (cell.length && cm_buffer_append(&p->text, cell.bytes, cell.length, err))
            cm_cell_put_code(p->text.bytes + p->text.length - cell.length, column,
                             cm_load32(cell.bytes) >> 16);
    }
    return (cm_span){(uint32_t)begin, (uint32_t)(p->text.length - begin)};
}

/* What has to be written goes after a copy of the block's text, so that all offsets stay true. */
static bool add_texts(cm_projector *p, cm_block *block, cm_error *err)
{
    uint32_t *ids = codes_of(p, block, CM_IN_CASE_IDS);
    const bool repacks = p->repacks && p->parts & CM_HAS_CELLS;
    if (!ids && !repacks)
        return true;
    p->text.length = 0;
    if (!cm_buffer_append(&p->text, block->text.bytes, block->text.length, err) ||
        !cm_buffer_reserve(&p->spans, block->count * sizeof(cm_span), err))
        return false;
    if (ids)
        decode_ids(p, block, ids, err);
    cm_span *spans = (void *)p->spans.bytes;
    for (size_t i = 0; repacks && i < block->count; i++)
        spans[i] = repack(p, cm_block_span(block, block->cells[i]), err);
    block->cells = repacks ? spans : block->cells;
    block->text = cm_buffer_text(&p->text);
    return cm_ok(err);
}

static bool take(void *context, const cm_block *held, cm_error *err)
{
    cm_projector *p = context;
    cm_block block = *held;
    const size_t code_bytes = p->schema->slot_count * held->count * sizeof *block.codes;
    if (!cm_buffer_reserve(&p->codes, code_bytes, err))
        return false;
    block.schema = p->schema;
    block.capacity = held->count;
    block.codes = memset(p->codes.bytes, 0, code_bytes);
    decode_cells(p, &block);
    decode_names(p, &block);
    if (!add_texts(p, &block, err))
        return false;
    block.parts &= p->parts | CM_HAS_ENDS | CM_HAS_PAIRED;
    block.cells = block.parts & CM_HAS_CELLS ? block.cells : NULL;
    block.positions = block.parts & CM_HAS_POSITIONS ? block.positions : NULL;
    block.ids = block.parts & CM_HAS_IDS ? block.ids : NULL;
    return p->sink.take(p->sink.context, &block, err);
}

cm_block_sink cm_projector_sink(cm_projector *projector, cm_block_sink sink, unsigned parts)
{
    projector->sink = sink;
    projector->parts = parts;
    return (cm_block_sink){take, projector};
}
