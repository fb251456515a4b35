#include "convert/text_file.h"

#include "exchange/blocks.h"

#define PIECE CM_MIB

/* Text that will be compressed waits, since its pieces must not end where a rank's rows do. */
static void pass_on(cm_text_file *out, cm_buckets *waiting)
{
    if (out->file.packing == CM_PACK_NONE)
        cm_shared_file_add(&out->file, cm_buffer_text(&out->text), out->err);
    else if (cm_ok(out->err))
        cm_buckets_append(waiting, 0, cm_buffer_text(&out->text), out->err);
    out->text.length = 0;
}

static void spell_rows(cm_export *export, cm_text_format format, cm_text_file *out, cm_buckets *waiting)
{
    const cm_team *team = export->plan.space.team;
    if (team->rank == 0)
        format.head(out);
    for (cm_export_row row = {0}; cm_export_next_row(export, &row, out->err);) {
        format.row(out, &row);
        if (out->text.length >= PIECE / 8)
            pass_on(out, waiting);
    }
    if (team->rank == team->size - 1)
        cm_text_file_put(out, format.foot);
    pass_on(out, waiting);
}

static void add_in_pieces(cm_shared_file *file, const cm_buckets *waiting, cm_error *err)
{
    cm_blocks blocks;
    cm_blocks_open(&blocks, file->team, waiting, 0, PIECE, err);
    for (cm_text piece; cm_ok(err) && (piece = cm_blocks_next(&blocks, PIECE, err)).length;)
        cm_shared_file_add(file, piece, err);
    cm_blocks_free(&blocks);
}

bool cm_export_text(cm_export *export, cm_text_format format, cm_error *err)
{
    cm_workspace space = cm_export_space(export);
    cm_text_file out = {.export = export, .err = err};
    cm_buckets *waiting = cm_buckets_new(1, 1, space.scratch, space.memory, err);
    if (cm_shared_file_open(&out.file, space, export->plan.options, err)) {
        spell_rows(export, format, &out, waiting);
        add_in_pieces(&out.file, waiting, err);
    }
    cm_buckets_free(waiting);
    cm_buffer_free(&out.text);
    bool written = cm_shared_file_close(&out.file, export->plan.observer, err);
    export->size = out.file.size;
    return written;
}
