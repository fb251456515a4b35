#include "generate/rows.h"

#include "base/notify.h"
#include "generate/random.h"
#include "generate/slots.h"

/* The rows of one rank and round. The pieces are the same at any rank count, and so are compressed files. */
#define PIECE_ROWS 12000

static void print_by_case(const cm_outline *outline, uint64_t first, uint64_t end, cm_buffer *piece,
                          cm_error *err)
{
    cm_made_event made = cm_outline_event(outline, first);
    for (uint64_t row = first; row < end && cm_outline_print(outline, &made, piece, err); row++)
        cm_outline_next(outline, &made);
}

static void print_at_random(const cm_outline *outline, uint64_t first, uint64_t end, cm_buffer *piece,
                            cm_error *err)
{
    for (uint64_t row = first; row < end && cm_ok(err); row++) {
        cm_made_event made =
            cm_outline_event(outline, cm_random_place(outline->order_key, row, outline->events));
        cm_outline_print(outline, &made, piece, err);
    }
}

static uint64_t print_by_time(const cm_slots *slots, cm_buffer *piece, cm_error *err)
{
    const cm_made_event *events = (const void *)slots->sorted.bytes;
    size_t count = slots->sorted.length / sizeof *events;
    for (size_t i = 0; i < count && cm_ok(err); i++)
        cm_outline_print(slots->outline, &events[i], piece, err);
    return count;
}

typedef struct {
    const cm_outline *outline;
    cm_shared_file *file;
    const cm_observer *observer;
    cm_buffer piece;
    uint64_t rows; /* written by all ranks */
} row_writer;

static bool write_round(row_writer *writer, uint64_t rows, cm_error *err)
{
    bool more = false;
    cm_shared_file_add(writer->file, cm_buffer_text(&writer->piece), err);
    writer->piece.length = 0;
    if (!cm_shared_file_end_round(writer->file, &more, err))
        return false;
    writer->rows += rows;
    uint64_t size = writer->file->size;
    if (writer->rows)
        cm_notify_progress(writer->observer, "writing", size,
                           (uint64_t)((cm_sum)size * writer->outline->events / writer->rows));
    return true;
}

static void write_by_time(row_writer *writer, cm_error *err)
{
    cm_slots slots;
    bool more = cm_slots_init(&slots, writer->file->team, writer->outline, PIECE_ROWS, err);
    while (more && cm_slots_round(&slots, &more, err)) {
        uint64_t rows = print_by_time(&slots, &writer->piece, err);
        cm_team_sum(writer->file->team, &rows, 1);
        more &= write_round(writer, rows, err);
    }
    cm_slots_free(&slots);
}

static void write_by_place(row_writer *writer, cm_row_order order, cm_error *err)
{
    const cm_team *team = writer->file->team;
    uint64_t events = writer->outline->events;
    for (bool going = true; going && writer->rows < events;) {
        uint64_t first = writer->rows + team->rank * PIECE_ROWS, end = CM_MIN(first + PIECE_ROWS, events);
        if (first < end)
            (order == CM_ROWS_BY_CASE ? print_by_case : print_at_random)(writer->outline, first, end,
                                                                         &writer->piece, err);
        going = write_round(writer, CM_MIN(team->size * PIECE_ROWS, events - writer->rows), err);
    }
}

void cm_outline_write(const cm_outline *outline, cm_row_order order, cm_shared_file *file,
                      const cm_observer *observer, cm_error *err)
{
    row_writer writer = {.outline = outline, .file = file, .observer = observer};
    if (file->team->rank == 0)
        cm_shared_file_add(file, cm_text_of(outline->process->header), err);
    if (order == CM_ROWS_BY_TIME)
        write_by_time(&writer, err);
    else
        write_by_place(&writer, order, err);
    cm_buffer_free(&writer.piece);
}
