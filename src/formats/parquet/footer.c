#include "formats/parquet/footer.h"

enum { VERSION = 1, SCHEMA, ROWS, GROUPS, CREATED_BY = 6, ORDERS };

static int32_t type_of(const cm_parquet_heading *heading)
{
    return heading->kind == CM_HOLDS_STRING ? CM_PARQUET_BYTE_ARRAY : CM_PARQUET_INT64;
}

/* A union whose chosen member is a struct without fields. */
static void put_choice(cm_thrift_writer *outer, int id, int chosen)
{
    cm_thrift_writer choice = cm_thrift_put_struct(outer, id), member = cm_thrift_put_struct(&choice, chosen);
    cm_thrift_end(&member);
    cm_thrift_end(&choice);
}

static void put_timestamp_type(cm_thrift_writer *element, int id)
{
    enum { ADJUSTED_TO_UTC = 1, UNIT };
    cm_thrift_writer choice = cm_thrift_put_struct(element, id);
    cm_thrift_writer timestamp = cm_thrift_put_struct(&choice, CM_LOGICAL_TIMESTAMP);
    cm_thrift_put_bool(&timestamp, ADJUSTED_TO_UTC, true);
    put_choice(&timestamp, UNIT, CM_PARQUET_MICROS);
    cm_thrift_end(&timestamp);
    cm_thrift_end(&choice);
}

static void put_schema(const cm_parquet_writer *w, cm_thrift_writer *footer)
{
    enum { TYPE = 1, REPETITION = 3, NAME, CHILDREN, CONVERTED, LOGICAL = 10 };
    cm_thrift_put_list(footer, SCHEMA, CM_THRIFT_STRUCT, 1 + w->column_count);
    cm_thrift_writer element = cm_thrift_put_struct(footer, CM_THRIFT_ITEM);
    cm_thrift_put_binary(&element, NAME, cm_text_of("schema"));
    cm_thrift_put_i32(&element, CHILDREN, (int32_t)w->column_count);
    cm_thrift_end(&element);
    for (const cm_parquet_heading *heading = w->headings; heading < w->headings + w->column_count;
         heading++) {
        element = cm_thrift_put_struct(footer, CM_THRIFT_ITEM);
        cm_thrift_put_i32(&element, TYPE, type_of(heading));
        cm_thrift_put_i32(&element, REPETITION, CM_PARQUET_OPTIONAL);
        cm_thrift_put_binary(&element, NAME, heading->name);
        if (heading->kind == CM_HOLDS_STRING) {
            cm_thrift_put_i32(&element, CONVERTED, CM_CONVERTED_UTF8);
            put_choice(&element, LOGICAL, CM_LOGICAL_STRING);
        } else if (heading->kind == CM_HOLDS_TIMESTAMP) {
            cm_thrift_put_i32(&element, CONVERTED, CM_CONVERTED_TIMESTAMP_MICROS);
            put_timestamp_type(&element, LOGICAL);
        }
        cm_thrift_end(&element);
    }
}

static void put_statistics(cm_thrift_writer *metadata, int id, const cm_parquet_chunk_summary *summary)
{
    enum { NULLS = 3, GREATEST = 5, LEAST };
    cm_thrift_writer statistics = cm_thrift_put_struct(metadata, id);
    cm_thrift_put_i64(&statistics, NULLS, (int64_t)summary->nulls);
    if (summary->least.length) {
        cm_thrift_put_binary(&statistics, GREATEST,
                             (cm_text){summary->greatest.bytes, summary->greatest.length});
        cm_thrift_put_binary(&statistics, LEAST, (cm_text){summary->least.bytes, summary->least.length});
    }
    cm_thrift_end(&statistics);
}

static void put_chunk(cm_thrift_writer *group, const cm_parquet_heading *heading, uint32_t rows,
                      const cm_parquet_chunk_summary *summary, uint64_t offset)
{
    enum { DEPRECATED_OFFSET = 2, METADATA };
    enum {
        TYPE = 1,
        ENCODINGS,
        PATH,
        CODEC,
        VALUES,
        DECODED_SIZE,
        SIZE,
        DATA_PAGE = 9,
        DICTIONARY_PAGE = 11,
        STATISTICS
    };
    static const int32_t encodings[] = {CM_ENCODING_PLAIN, CM_ENCODING_RLE, CM_ENCODING_RLE_DICTIONARY};
    const size_t encoding_count = CM_COUNT_OF(encodings) - !summary->dictionary_size;
    cm_thrift_writer chunk = cm_thrift_put_struct(group, CM_THRIFT_ITEM);
    cm_thrift_put_i64(&chunk, DEPRECATED_OFFSET, 0);
    cm_thrift_writer metadata = cm_thrift_put_struct(&chunk, METADATA);
    cm_thrift_put_i32(&metadata, TYPE, type_of(heading));
    cm_thrift_put_list(&metadata, ENCODINGS, CM_THRIFT_I32, encoding_count);
    for (size_t i = 0; i < encoding_count; i++)
        cm_thrift_put_i32(&metadata, CM_THRIFT_ITEM, encodings[i]);
    cm_thrift_put_list(&metadata, PATH, CM_THRIFT_BINARY, 1);
    cm_thrift_put_binary(&metadata, CM_THRIFT_ITEM, heading->name);
    cm_thrift_put_i32(&metadata, CODEC, CM_CODEC_ZSTD);
    cm_thrift_put_i64(&metadata, VALUES, rows);
    cm_thrift_put_i64(&metadata, DECODED_SIZE, (int64_t)summary->decoded_size);
    cm_thrift_put_i64(&metadata, SIZE, (int64_t)summary->size);
    cm_thrift_put_i64(&metadata, DATA_PAGE, (int64_t)(offset + summary->dictionary_size));
    if (summary->dictionary_size)
        cm_thrift_put_i64(&metadata, DICTIONARY_PAGE, (int64_t)offset);
    put_statistics(&metadata, STATISTICS, summary);
    cm_thrift_end(&metadata);
    cm_thrift_end(&chunk);
}

/* Moves *offset past the group. */
static void put_group(const cm_parquet_writer *w, cm_thrift_writer *footer, cm_spool_reader *summaries,
                      uint64_t *offset)
{
    enum { CHUNKS = 1, DECODED_SIZE, GROUP_ROWS };
    uint32_t rows = 0;
    uint64_t decoded_size = 0;
    cm_parquet_chunk_summary summary;
    cm_spool_next(summaries, &rows, sizeof rows, footer->err);
    cm_thrift_writer group = cm_thrift_put_struct(footer, CM_THRIFT_ITEM);
    cm_thrift_put_list(&group, CHUNKS, CM_THRIFT_STRUCT, w->column_count);
    for (size_t column = 0;
         column < w->column_count && cm_spool_next(summaries, &summary, sizeof summary, footer->err);
         column++) {
        put_chunk(&group, &w->headings[column], rows, &summary, *offset);
        *offset += summary.size;
        decoded_size += summary.decoded_size;
    }
    cm_thrift_put_i64(&group, DECODED_SIZE, (int64_t)decoded_size);
    cm_thrift_put_i64(&group, GROUP_ROWS, rows);
    cm_thrift_end(&group);
}

/* Readers trust the statistics only if the footer says that they are in each type's own order. */
static void put_end(const cm_parquet_writer *w, cm_thrift_writer *footer)
{
    enum { ORDER_OF_TYPE = 1 };
    cm_thrift_put_binary(footer, CREATED_BY, cm_text_of("casemill version " CM_VERSION));
    cm_thrift_put_list(footer, ORDERS, CM_THRIFT_STRUCT, w->column_count);
    for (size_t column = 0; column < w->column_count; column++)
        put_choice(footer, CM_THRIFT_ITEM, ORDER_OF_TYPE);
    cm_thrift_end(footer);
}

static void pass_on(cm_parquet_writer *w, cm_thrift_writer *footer)
{
    cm_shared_file_add(&w->file, cm_buffer_text(footer->out), footer->err);
    footer->out->length = 0;
}

bool cm_parquet_add_footer(cm_parquet_writer *w, cm_error *err)
{
    const cm_team *team = w->file.team;
    uint64_t offset = CM_PARQUET_MAGIC_SIZE + cm_team_sum_before(team, w->written), rows = w->rows,
             groups = w->groups;
    cm_team_sum(team, &rows, 1);
    cm_team_sum(team, &groups, 1);
    cm_buffer bytes = {0};
    cm_thrift_writer footer = {&bytes, err, team->rank ? GROUPS : 0};
    if (team->rank == 0) {
        cm_thrift_put_i32(&footer, VERSION, 1);
        put_schema(w, &footer);
        cm_thrift_put_i64(&footer, ROWS, (int64_t)rows);
        cm_thrift_put_list(&footer, GROUPS, CM_THRIFT_STRUCT, groups);
    }
    cm_spool_reader summaries = {.spool = &w->summaries};
    for (uint64_t group = 0; group < w->groups && cm_ok(err); group++) {
        put_group(w, &footer, &summaries, &offset);
        pass_on(w, &footer);
    }
    if (team->rank == team->size - 1)
        put_end(w, &footer);
    pass_on(w, &footer);
    cm_spool_reader_free(&summaries);
    cm_buffer_free(&bytes);
    return cm_team_agree(team, err);
}
