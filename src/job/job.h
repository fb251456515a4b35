/* A running command: its ranks, its budget and its measurements. */
#pragma once

#include "exchange/workspace.h"
#include "options/options.h"

/* Percentages of the memory budget. Reading and counting take turns, and the buckets stay through both. */
enum {
    CM_SHARE_BUCKETS = 45, /* with the names */
    CM_SHARE_ROUNDS = 30,  /* while reading: lanes and messages */
    CM_SHARE_READER =
        35, /* while reading, at most: what a file makes its reader hold, out of the buckets' share */
    CM_SHARE_REMARKS = 5,
    CM_SHARE_CASES = 15, /* while counting: ordering cases */
    CM_SHARE_ANALYSES = 30,
    CM_SHARE_HELD = 40,   /* blocks that are kept, beside the buckets and then in their place */
    CM_SHARE_MODELS = 60, /* afterwards, in place of the buckets and the cases */
    CM_SHARE_EXTRAS = 10, /* throughout: what options add, such as new names for activities */
    CM_SHARE_JOINS = 35,  /* while reading: the extras' share, and as much of the buckets' as they need */
};

/* What explore has read at its start, for the job of a question to use in place of any file. */
typedef struct {
    const struct cm_log *log;
    cm_text model, holidays; /* on rank 0: the file's bytes, and what cm_holidays_read gives */

    /* Objects that the job adds to on rank 0, if they are set. */
    struct json_t *sections; /* of the report, which also shows those that are there */
    struct json_t *types;    /* for each table, those of its columns */
} cm_loan;

typedef struct {
    const cm_options *options;
    cm_observer observer; /* on ranks other than 0, only `should_stop` is set */
    cm_team team;
    cm_scratch scratch;
    bool scratch_is_memory;           /* and the user has not been told */
    size_t memory;                    /* the budget, the same on every rank */
    struct cm_checkpoint *checkpoint; /* or NULL */
    cm_loan *loan;                    /* or NULL */
    cm_metrics metrics;               /* filled in by the steps; the counts of rows are this rank's */
} cm_job;

/* Both collective. Close the job also after a failure. */
bool cm_job_open(cm_job *job, MPI_Comm communicator, const cm_options *options, const cm_observer *observer,
                 cm_error *err);
void cm_job_close(cm_job *job);

/* Not collective. Warns once if the scratch folder takes memory. */
void cm_job_warn_of_scratch(cm_job *job);

/* Not collective. */
static inline cm_workspace cm_job_space(cm_job *job, size_t percent)
{
    return (cm_workspace){&job->team, &job->scratch, job->memory / 100 * percent,
                          job->options->compress_shuffle};
}

/* Collective: the metrics of all ranks up to now. */
cm_metrics cm_job_measure(cm_job *job);
