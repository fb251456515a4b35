/* Opens bytes as a log, and writes down what its source delivers. The fuzzers use it too. */
#pragma once

#include "casemill/casemill.h"
#include "formats/source.h"

/* Aborts unless it holds. */
void require(bool condition);

/* Options as "name=value" or "name". */
#define OPTIONS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Aborts on a wrong one. `settings` may be NULL. Release the result with cm_options_free. */
cm_options *options_of(const char *const *settings);

typedef struct {
    cm_options *options;
    int descriptor;
    char path[32];
    cm_input input;
    cm_input_details details;
    cm_source *source;
    cm_error err;
    size_t wrong_guesses, vector_rows, empty_traces; /* of the last reading */
} test_log;

/* These are false with `err` set if the log is refused. Close it either way. */
bool log_examine(test_log *log, cm_text bytes, const char *const *settings);
bool log_open(test_log *log, cm_text bytes, const char *const *settings);
void log_close(test_log *log);

/* Zeroed reads all columns in one slice. */
typedef struct {
    uint64_t first_cut, chunk; /* where the second slice starts, and the size of that and later ones */
    uint64_t unused;           /* a bit for each column to leave out */
    bool offsets;              /* whether to write those down too */
} reading_plan;

/* Reads as the ranks do: guessing each slice's start, and again where that was wrong. Gives a line such as
 * "2: a|b|c" for each row, and a last one such as "fault 7: ..." if reading fails. Release it with free(). */
char *log_read(test_log *log, reading_plan plan);

/* Opens, reads and closes. A log that is refused gives "refused: ...". */
char *transcript_of(cm_text bytes, const char *const *settings, reading_plan plan);

/* As log_read writes a cell: NULs, line ends, bars and backslashes in hexadecimal. */
void append_cell(cm_buffer *out, cm_text cell);
