/* An output that appears whole or not at all: it is written in a hidden folder beside its place, and renamed.
 * No call here is collective: rank 0 makes them. */
#pragma once

#include "base/text.h"
#include "options/options.h"

typedef enum { CM_OUTPUT_FOLDER, CM_OUTPUT_FILE } cm_output_kind;

/* Zeroed is an output that has not begun, and can be discarded. */
typedef struct {
    const cm_options *options;
    cm_output_kind kind;
    char *place;   /* where it will appear, with links resolved */
    char *staging; /* the hidden folder */
    char *staged;  /* the folder or file being written, inside `staging` */
    int lock;      /* held while this run lives, so that later runs can tell what a killed one left */
    uint64_t guarded_cells; /* CSV cells that got a leading '. Add those that other ranks wrote. */
} cm_output;

/* Refuses, before any work, an output that could not be committed: one that exists without --force, is not
 * casemill's, is or holds an input, or lies where nothing can be written. It changes nothing. */
bool cm_output_check(const cm_options *options, cm_output_kind kind, cm_error *err);

/* Checks again, makes the hidden folder, and removes those that killed runs left beside it. */
bool cm_output_begin(cm_output *output, const cm_options *options, cm_output_kind kind, cm_error *err);

/* Creates the empty file `name` ("tables/dfg.csv"; NULL for an output that is a file) and the folders above
 * it. Returns its absolute path until the commit, for any rank to write into. Release it with free(). */
char *cm_output_stage(cm_output *output, const char *name, cm_error *err);

/* Writes a whole file. */
bool cm_output_write(cm_output *output, const char *name, cm_text bytes, cm_error *err);

/* Puts the output in its place and on disk, and gives the notice about guarded cells. Files that a user added
 * to a replaced folder are kept. Whether it succeeds or not, `output` is then as after cm_output_discard. */
bool cm_output_commit(cm_output *output, const cm_observer *observer, cm_error *err);

/* Removes all that was staged, and zeroes `output`. */
void cm_output_discard(cm_output *output);
