#include "formats/parquet/writer.h"

#include <stdlib.h>

#include "formats/parquet/footer.h"

static bool add_magic(cm_parquet_writer *w, cm_error *err)
{
    return cm_shared_file_add(&w->file, cm_text_of(CM_PARQUET_MAGIC), err);
}

bool cm_parquet_writer_open(cm_parquet_writer *w, cm_workspace space, const cm_options *options,
                            const cm_parquet_heading *headings, size_t count, cm_error *err)
{
    *w = (cm_parquet_writer){.headings = headings,
                             .column_count = count,
                             .columns = cm_allocate(count, sizeof *w->columns, err),
                             .summaries = cm_spool_new(space.scratch, space.memory / 8)};
    if (!cm_shared_file_open(&w->file, space, options, err))
        return false;
    if (space.team->rank == 0)
        add_magic(w, err);
    return cm_team_agree(space.team, err);
}

bool cm_parquet_put_text(cm_parquet_writer *w, size_t column, cm_text text, cm_error *err)
{
    cm_parquet_gathering *to = &w->columns[column];
    return !text.length ||
           (cm_buffer_append(&to->rows, &w->row, sizeof w->row, err) &&
            cm_buffer_append(&to->plain, &(uint32_t){(uint32_t)text.length}, sizeof(uint32_t), err) &&
            cm_buffer_append(&to->plain, text.bytes, text.length, err));
}

bool cm_parquet_put_number(cm_parquet_writer *w, size_t column, int64_t number, cm_error *err)
{
    cm_parquet_gathering *to = &w->columns[column];
    return cm_buffer_append(&to->rows, &w->row, sizeof w->row, err) &&
           cm_buffer_append(&to->plain, &number, sizeof number, err);
}

static void write_chunk(cm_parquet_writer *w, size_t column, cm_error *err)
{
    cm_parquet_chunk_summary summary;
    if (cm_parquet_encode(&w->encoder, &w->columns[column], w->headings[column].kind, w->row, &summary,
                          err) &&
        cm_shared_file_add(&w->file, cm_buffer_text(&w->encoder.chunk), err))
        cm_spool_append(&w->summaries, &summary, sizeof summary, err);
    w->written += summary.size;
}

bool cm_parquet_end_group(cm_parquet_writer *w, cm_error *err)
{
    if (w->row && cm_ok(err))
        cm_spool_append(&w->summaries, &w->row, sizeof w->row, err);
    /* The memory is given back, since the next group may fill other columns. */
    for (size_t column = 0; w->columns && column < w->column_count; column++) {
        if (w->row && cm_ok(err))
            write_chunk(w, column, err);
        cm_buffer_free(&w->columns[column].plain);
        cm_buffer_free(&w->columns[column].rows);
    }
    w->groups += w->row > 0;
    w->rows += w->row;
    w->row = 0;
    return cm_ok(err);
}

static bool end_round(cm_parquet_writer *w, cm_error *err)
{
    return cm_shared_file_end_round(&w->file, &(bool){false}, err);
}

static bool write_footer(cm_parquet_writer *w, cm_error *err)
{
    const cm_team *team = w->file.team;
    if (!end_round(w, err))
        return false;
    const uint64_t begin = w->file.size;
    if (!cm_parquet_add_footer(w, err) || !end_round(w, err))
        return false;
    const uint64_t length = w->file.size - begin;
    if (length > INT32_MAX)
        return cm_fail(
            err,
            "%s would have a footer of over 2 GiB, which Parquet does not allow; keep fewer columns "
            "with --keep, or convert the log in parts",
            w->file.name);
    return team->rank ||
           (cm_shared_file_add(&w->file, (cm_text){(const char *)&length, sizeof(uint32_t)}, err) &&
            add_magic(w, err));
}

bool cm_parquet_writer_close(cm_parquet_writer *w, const cm_observer *observer, cm_error *err)
{
    cm_parquet_end_group(w, err);
    cm_parquet_encoder_free(&w->encoder);
    free(w->columns);
    write_footer(w, err);
    cm_spool_free(&w->summaries);
    return cm_shared_file_close(&w->file, observer, err);
}
