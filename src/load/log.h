/* A log that has been read. Its events lie across the ranks, and can be scanned as blocks of ordered cases
 * any number of times. What a question wants of it is no part of it. */
#pragma once

#include "formats/columns/catalog.h"
#include "formats/columns/survey.h"
#include "formats/event_store/event_store.h"
#include "job/job.h"
#include "join/joins.h"
#include "load/cases/rules.h"
#include "load/intake/intake.h"
#include "spill/block_store.h"

/* What a job wants its log to be read with. All borrowed; zeroed is nothing. */
typedef struct {
    const cm_projection *projection;
    cm_row_predicate predicate;
    bool stays_put;        /* each case stays on the rank that its id alone decides, however uneven that is */
    uint32_t bucket_count; /* on each rank, or 0 for the best */
} cm_load_plan;

/* Zeroed is empty. Unless said otherwise, all is the same on every rank. */
typedef struct cm_log {
    cm_job *job;
    cm_files files;
    cm_words wanted; /* the COLs that are looked up beside the roles */
    cm_joins joins;  /* without their tables, once it is read */
    cm_survey survey;
    cm_zone *zone;
    cm_time_rules time_rules;
    cm_lookup renames;

    cm_dictionaries dictionaries;
    cm_schema schema;
    cm_case_rules rules;

    /* This rank's events are in one of these. */
    cm_buckets *buckets;      /* as records */
    cm_event_store *store;    /* see load/stored.h */
    cm_block_store *held;     /* see cm_log_hold */
    uint32_t *stored_columns; /* with a store: by column of the schema, its own */

    /* See load/held.h. */
    cm_catalog catalog;             /* of a log that is lent */
    struct cm_projector *projector; /* of one that is borrowed, and owns nothing else */

    cm_spool rejections; /* on rank 0: cm_rejection, in input order */
    cm_row_counts rows;

    /* Making cases of the rows shows these, and the rows that are used. So they are known after the first
     * scan. */
    bool is_counted;
    cm_refinement refinement;
    cm_quality quality; /* but for what analyses find */
} cm_log;

/* Collective. The log must not move afterwards. Release it with cm_log_free, also after a failure. */
bool cm_log_load(cm_job *job, const cm_words *inputs, const cm_load_plan *plan, cm_log *log, cm_error *err);
void cm_log_free(cm_log *log);

/* The same in two halves, for a plan that depends on the survey. Both collective. The first copies `wanted`:
 * the COLs that the projection names, and those that the predicate tests. */
bool cm_log_open(cm_job *job, const cm_words *inputs, const cm_words *wanted, cm_partition_filter filter,
                 cm_log *log, cm_error *err);
bool cm_log_fill(cm_log *log, const cm_load_plan *plan, cm_error *err);

typedef struct {
    cm_block_sink sink;
    unsigned parts; /* of those that are optional: CM_HAS_IDS, CM_HAS_CELLS, CM_HAS_POSITIONS */
    bool any_rank;  /* a quick rank may take on cases of a slow one. Otherwise all scans bring the same blocks
                     */
} cm_scan;

/* Collective: gives this rank's sink its share of the cases. */
bool cm_log_scan(cm_log *log, cm_scan scan, cm_error *err);

/* Collective: orders the cases once and keeps them as blocks with these parts, in memory as far as it goes,
 * so that a scan costs nothing. Columns must have got their slots before. */
bool cm_log_hold(cm_log *log, unsigned parts, cm_error *err);

/* Gives the events' memory back, after the last scan. */
void cm_log_drop_events(cm_log *log);

/* All that affects the result under these options, guesses included. Returns a new object. */
json_t *cm_log_settings(const cm_log *log, const cm_options *options, cm_error *err);

/* Not collective. The rules borrow *zone, which the caller frees. */
cm_time_rules cm_time_rules_of(const cm_options *options, cm_zone **zone, cm_error *err);
