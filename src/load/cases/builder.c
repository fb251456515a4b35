#include "load/cases/builder.h"

#include "log/cells.h"

static unsigned parts_of(const cm_block_builder *builder)
{
    const cm_record_layout *layout = &builder->rules->layout;
    const bool pairs = builder->rules->lifecycle == CM_LIFECYCLE_PAIR;
    return builder->parts | CM_HAS_IDS | (pairs || layout->end != CM_RECORD_START ? CM_HAS_ENDS : 0) |
           (pairs ? CM_HAS_PAIRED : 0) | (layout->verdict ? CM_HAS_VERDICTS : 0);
}

CM_INLINE void fill_events(const cm_block *block, const cm_record_layout layout, const uint32_t *offsets,
                           bool pairs)
{
    const uint32_t *activity_ids = block->schema->activities.ids,
                   *resource_ids = block->schema->resources.ids;
    uint32_t *restrict activities = block->activities, *restrict resources = block->resources;
    cm_time *starts = block->starts, *ends = block->ends;
    const char *records = block->text.bytes;
    for (size_t i = 0, count = block->count; i < count; i++) {
        const char *record = records + offsets[i], *end = pairs ? cm_record_partner(&layout, record) : record;
        activities[i] = activity_ids[cm_record_activity(record)];
        resources[i] = resource_ids[cm_record_resource(record)];
        starts[i] = cm_record_start(record);
        ends[i] = cm_record_end(&layout, end);
        if (pairs)
            block->paired[i] = end != record;
    }
}

static void fill_field(const cm_block *block, const uint32_t *offsets, uint32_t place,
                       uint64_t *restrict values)
{
    for (size_t i = 0; values && i < block->count; i++)
        values[i] = cm_record_field(block->text.bytes + offsets[i], place);
}

static uint32_t code_of(const cm_block *block, size_t event, cm_cell cell, const char *packed)
{
    if (CM_LIKELY(cell.code >= CM_FIRST_VALUE_CODE))
        return cell.code < CM_CELL_PLAIN ? cell.code : CM_PLAIN_CODE | (uint32_t)(packed - block->text.bytes);
    const cm_column *column = &block->schema->columns[cell.column];
    return cell.code == CM_CODE_ITS_ACTIVITY
               ? cm_activity_code(column, block->activities[event])
               : cm_resource_code(block->schema, column, block->resources[event]);
}

static void fill_cells(const cm_block *block, const cm_record_layout layout, const uint32_t *offsets)
{
    const cm_schema *schema = block->schema;
    memset(block->codes, 0, schema->slot_count * block->capacity * sizeof *block->codes);
    for (size_t i = 0; i < block->count; i++) {
        const cm_text cells =
            cm_record_cells(&layout, cm_record_partner(&layout, block->text.bytes + offsets[i]));
        if (block->cells)
            block->cells[i] = (cm_span){(uint32_t)(cells.bytes - block->text.bytes), (uint32_t)cells.length};
        for (const char *at = cells.bytes; schema->slot_count && at < cells.bytes + cells.length;) {
            const char *packed = at;
            const cm_cell cell = cm_cell_take(&at);
            if (schema->columns[cell.column].slot != CM_NO_ID)
                cm_block_codes(block, cell.column)[i] = code_of(block, i, cell, packed);
        }
    }
}

bool cm_build_block(cm_block_builder *builder, const cm_grouping *grouping, bool opens, bool closes,
                    cm_error *err)
{
    const cm_record_layout layout = builder->rules->layout;
    cm_block block = {.schema = builder->rules->schema,
                      .parts = parts_of(builder),
                      .count = grouping->count,
                      .case_count = grouping->case_count,
                      .opens = opens,
                      .closes = closes,
                      .bucket = builder->bucket,
                      .text = cm_buffer_text(&grouping->records)};
    if (block.count == 0 || !cm_block_lay_out(&block, &builder->memory, block.count, block.case_count, err))
        return cm_ok(err);
    block.cases = grouping->cases;
    block.firsts = grouping->firsts;
    block.ids = grouping->ids;
    if (block.paired)
        fill_events(&block, layout, grouping->offsets, true);
    else
        fill_events(&block, layout, grouping->offsets, false);
    fill_field(&block, grouping->offsets, layout.verdict, block.verdicts);
    fill_field(&block, grouping->offsets, layout.position, block.positions);
    if (block.cells || block.schema->slot_count)
        fill_cells(&block, layout, grouping->offsets);
    builder->events += block.count;
    return builder->sink.take(builder->sink.context, &block, err);
}
