/* A log that has been read: its records lie in buckets across the ranks, ready to be visited as cases. */
#pragma once

#include "formats/event_store/event_store.h"
#include "job/job.h"
#include "join/joins.h"
#include "load/cases/refiner.h"
#include "load/intake/intake.h"

/* What a job wants of a log beyond its events. All borrowed; zeroed is nothing. */
typedef struct {
    cm_words columns; /* the COLs that the annotators will look up */
    const cm_annotator *annotators;
    size_t annotator_count;
    bool positions; /* in the details: otherwise these only order the events of one case */
    cm_sieve sieve;
    cm_renamer renamer;
    const struct cm_log *routed_as; /* a log whose buckets, and their owners, this one is to have too */
} cm_log_wishes;

/* A sink that does not mind which rank sees which case, so that a quick rank may take on some of a slow
 * one's. It is told when its own have ended. Zeroed is none. */
typedef struct {
    void (*own_cases_end)(void *context);
    void *context;
} cm_sharer;

/* Zeroed is empty. The buckets are this rank's; unless said otherwise, the rest is the same on every rank. */
typedef struct cm_log {
    cm_job *job;
    cm_files files;
    cm_joins joins; /* without their tables, once it is read */
    cm_survey survey;
    cm_zone *zone;
    cm_time_rules time_rules;
    cm_names names[CM_NAME_KINDS];
    cm_vocabulary vocabulary;
    cm_case_rules case_rules;
    cm_event_store *store; /* in place of the buckets: see jobs/load/stored.h */
    bool sink_ignores_ids; /* the next visit may leave out those of the cases that come whole */
    cm_sharer sharer;      /* for the next visit, on all ranks or on none */
    cm_buckets *buckets;
    uint32_t bucket_count, *owners;
    uint32_t visited_bucket; /* during a visit: where the sink's case is from. They ascend */
    cm_spool rejections;     /* on rank 0: cm_rejection, in input order */
    cm_row_counts rows;      /* `used` and `filtered` are known after a visit */
    uint64_t dropped;        /* the filtered rows that never became records */
    uint64_t empty_traces;
    cm_refinement refinement; /* of the last visit */
} cm_log;

/* Collective. The log must not move afterwards. Release it with cm_log_free, also after a failure. */
bool cm_log_load(cm_job *job, const cm_words *inputs, const cm_log_wishes *wishes, cm_log *log,
                 cm_error *err);

/* The same in two halves, for a job whose wishes depend on the survey. Both collective. */
bool cm_log_open(cm_job *job, const cm_words *inputs, const cm_words *columns, cm_log *log, cm_error *err);
bool cm_log_fill(cm_log *log, const cm_log_wishes *wishes, cm_error *err);

/* Collective: gives this rank's sink its share of the cases, with details if the job had a wish for them. A
 * log can be visited any number of times. */
bool cm_log_visit(cm_log *log, cm_case_sink sink, cm_error *err);

/* Gives the buckets' memory back, after the last visit. */
void cm_log_drop_records(cm_log *log);

/* All that affects the result, guesses included. Returns a new object. */
json_t *cm_log_settings(const cm_log *log, cm_error *err);

void cm_log_free(cm_log *log);

static inline bool cm_log_is_timed(const cm_log *log)
{
    return log->survey.has[CM_ROLE_TIME];
}

/* Not collective. The rules borrow *zone, which the caller frees. */
cm_time_rules cm_time_rules_of(const cm_options *options, cm_zone **zone, cm_error *err);

/* By cm_lifecycle. */
extern const char *const cm_lifecycle_names[];
