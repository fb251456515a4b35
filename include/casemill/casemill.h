/* Runs casemill's commands inside your own MPI program. docs/library.md has an example. */
#ifndef CASEMILL_CASEMILL_H
#define CASEMILL_CASEMILL_H

#include <mpi.h>
#include <stdbool.h>

#include "casemill/status.h"

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* A command with its inputs and options. The calls that build one copy their texts, and need no MPI. When one
 * fails, it returns NULL or false and describes why in `err`, which must start zeroed. */
typedef struct cm_options cm_options;

/* `command` is "mine", "inspect", "convert", "check", "diff", "explore" or "generate". */
cm_options *cm_options_new(const char *command, cm_error *err);

/* From a whole command line: the program's name, the command, its arguments. It uses getopt's globals. */
cm_options *cm_options_parse(int argc, char *const argv[], cm_error *err);

bool cm_options_add_input(cm_options *options, const char *path, cm_error *err);

/* Acts as --NAME VALUE does. `value` is NULL for a switch. Set "follows" twice: first A, then B. */
bool cm_options_set(cm_options *options, const char *name, const char *value, cm_error *err);

void cm_options_free(cm_options *options);

/* Runs the command. Collective over `communicator`, with equal options on every rank; MPI must be
 * initialised. Every rank gets the same status and the same `err`. It prints nothing: `observer`, which may
 * be NULL, hears all there is to say. */
cm_status cm_run(MPI_Comm communicator, const cm_options *options, const cm_observer *observer,
                 cm_error *err);

/* Such as "1.1.0". */
const char *cm_version(void);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
