/* Reads a sample of a file's rows as a job would, and scales what it finds to the whole file. */
#pragma once

#include "formats/columns/layout.h"
#include "log/transition.h"
#include "time/parse.h"

typedef struct {
    double rows, bad_rows;
    double transitions[CM_TRANSITION_KINDS]; /* good rows, by their kind */
    double record_bytes;
} cm_amounts;

/* Adds up over files. Zeroed has seen nothing. Each text names a file and a place, and is set once. */
typedef struct {
    cm_amounts estimate;
    bool partial; /* some rows were not read */
    bool timed;   /* some time was, so `earliest` and `latest` are set */
    cm_time earliest, latest;
    cm_error fault, bad_row, day_first, month_first, either_order, rounded_id;
} cm_probe;

/* Reads about `budget` bytes, from all over the file if it is sliced. A fault of the file is no failure.
 * Unless `settled`, the layout lacks a role, and rows are only counted. */
bool cm_probe_file(cm_probe *probe, cm_source *source, const cm_layout *layout, bool settled,
                   const cm_time_rules *rules, uint64_t budget, cm_error *err);

void cm_amounts_add(cm_amounts *total, const cm_amounts *part, double factor);
