/* One text file that all ranks write, in rounds. It appears whole or not at all.
 *
 * The file holds the rounds in order, and within a round the ranks' pieces in rank order. If its name ends in
 * .gz or .zst, each piece is compressed on its own: as a gzip member, or as frames of the seekable format in
 * files/stream/zstd.h. So pieces of about a megabyte suit best, and the bytes are the same at any rank count
 * if the pieces are. */
#pragma once

#include "exchange/workspace.h"
#include "files/compressor.h"
#include "files/output.h"
#include "spill/spool.h"

typedef struct {
    cm_team *team;
    const char *name;
    cm_output output;  /* on rank 0 */
    cm_buffer path;    /* where it grows, with a NUL */
    cm_output *folder; /* what the file is part of, if it is not an output by itself */
    cm_packing packing;
    cm_compressor *compressor;
    cm_spool waiting;       /* this rank's part of the round */
    cm_spool frames;        /* the seek table's entries: on rank 0 all so far, elsewhere this round's */
    uint64_t size;          /* of the finished rounds, on disk */
    uint64_t ahead;         /* the bytes of this round that rank 0 has written already */
    uint64_t guarded_cells; /* for the caller to count this rank's; see formats/csv/writer.h */
    int descriptor;

    bool is_open;
    bool is_private; /* to rank 0, which writes for all; see cm_options */
    bool is_relayed; /* some rank cannot reach it, so rank 0 writes for all */
} cm_shared_file;

/* Collective. The file is options->output. What a rank adds in one round beyond `space.memory` waits in
 * scratch, so one round may hold the whole file. Always end with cm_shared_file_close. */
bool cm_shared_file_open(cm_shared_file *file, cm_workspace space, const cm_options *options, cm_error *err);

/* The same for the file `name` in a folder, which rank 0 has begun and will commit. The other ranks
 * need not be able to reach that. */
bool cm_shared_file_open_in(cm_shared_file *file, cm_workspace space, const cm_options *options,
                            cm_output *folder, const char *name, cm_error *err);

/* Not collective. Copies or writes the piece. */
bool cm_shared_file_add(cm_shared_file *file, cm_text piece, cm_error *err);

/* Collective: writes what was added. *more becomes true if it is true on any rank. False if the ranks agreed
 * on an error. A failed write is left in `err` for the next agreement. */
bool cm_shared_file_end_round(cm_shared_file *file, bool *more, cm_error *err);

/* Collective: ends the last round and puts the file in its place or, if any rank has an error, removes it.
 * Afterwards only `size` is of use. */
bool cm_shared_file_close(cm_shared_file *file, const cm_observer *observer, cm_error *err);
