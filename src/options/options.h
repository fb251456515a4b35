/* Everything that a user can set. Jobs read it; options/table.c describes each option once. */
#pragma once

#include "base/bits.h"
#include "base/error.h"

typedef enum { CM_MINE, CM_INSPECT, CM_CONVERT, CM_CHECK, CM_DIFF, CM_EXPLORE, CM_GENERATE } cm_command;

/* The values of a repeatable option, in the order given. */
typedef struct {
    char **items;
    size_t count;
} cm_words;

typedef enum { CM_LIFECYCLE_AUTO, CM_LIFECYCLE_ALL, CM_LIFECYCLE_COMPLETE, CM_LIFECYCLE_PAIR } cm_lifecycle;
typedef enum { CM_ON_ERROR_STOP, CM_ON_ERROR_SKIP } cm_on_error;
typedef enum { CM_QUOTE_DOUBLE, CM_QUOTE_NONE } cm_quote;
typedef enum { CM_PARSER_AUTO, CM_PARSER_LIBCSV } cm_parser;
typedef enum { CM_JOIN_AUTO, CM_JOIN_BROADCAST, CM_JOIN_REPARTITION, CM_JOIN_SEMI } cm_join_strategy;
typedef enum { CM_SORT_INPUT, CM_SORT_CASE, CM_SORT_TIME } cm_sort_order;
typedef enum { CM_ROWS_BY_TIME, CM_ROWS_BY_CASE, CM_ROWS_RANDOM } cm_row_order;
typedef enum { CM_NO_PERIOD, CM_DAILY, CM_WEEKLY, CM_MONTHLY, CM_QUARTERLY, CM_YEARLY } cm_period;
typedef enum { CM_SHAPE_DESK, CM_SHAPE_ERP } cm_shape;
typedef enum { CM_PROGRESS_AUTO, CM_PROGRESS_BAR, CM_PROGRESS_LINES, CM_PROGRESS_NONE } cm_progress_style;

/* Bits of `miners` and of `networks`. */
enum { CM_MINER_HEURISTICS = 1, CM_MINER_INDUCTIVE = 2 };
enum { CM_NETWORK_TOGETHER = 1, CM_NETWORK_SUBCONTRACTING = 2, CM_NETWORK_SIMILAR = 4 };

#define CM_ALL_VARIANTS UINT64_MAX
/* The value of a duration or a threshold that was not given. */
#define CM_UNSET (-1)
/* The value of a share that the job is to choose. */
#define CM_AUTO (-2)

typedef struct {
    char *file;
    cm_words on; /* LOGCOL=KEYCOL, from the --on options that follow this --join */
} cm_join_option;

/* How often --between and --by may each be given. */
#define CM_MOST_QUESTIONS 64

typedef struct {
    cm_words activities;          /* A and B of --between */
    int64_t within;               /* or CM_UNSET */
    const struct cm_options *set; /* of filters, whose --late it counts for */
} cm_milestone_option;

/* See options/bands.h. Zeroed is none. */
typedef struct {
    char *written;
    cm_sum *limits; /* ascending */
    size_t limit_count;
    cm_words names; /* one more than the limits */
} cm_bands;

typedef struct {
    char *column; /* of --by */
    cm_bands bands;
    cm_words compare; /* two values, or none */
} cm_grouping_option;

/* Strings are owned, and NULL where not given. Durations are microseconds, and sizes are bytes. */
typedef struct cm_options {
    cm_command command;
    cm_words inputs;
    char *output;
    char *command_line; /* for metrics.json */
    cm_words given;     /* the name and then the value of each option that was set; a switch's is empty */
    bool force, raw_text, quiet, json, help;
    cm_progress_style progress;

    /* Reading */
    cm_words case_columns, activity_columns, time_columns, end_time_columns;
    char *resource_column, *order_column, *lifecycle_column;
    char *time_format, *timezone, *encoding;
    cm_words sheets, members;
    cm_words table_keys; /* no option: where these options read the table of a join, the columns of its key */
    bool no_time, day_first, month_first, no_header, recursive;
    char delimiter; /* 0: find it */
    cm_quote quote;
    cm_lifecycle lifecycle;
    cm_on_error on_error;
    uint64_t max_record;

    /* Selecting and enriching */
    cm_join_option *joins;
    size_t join_count;
    bool inner, dedupe, late, invert;
    char *rename, *since, *until, *events_since, *events_until;
    cm_words where, case_where, case_value, with, without, starts_with, ends_with, variant;
    cm_words follows, directly_follows, same_resource, trim; /* A, B, A, B, ... */
    int64_t min_duration, max_duration;
    uint64_t top_variants;       /* 0: keep all */
    struct cm_options *next_set; /* after --and: see options/filter_sets.h */

    /* Working time */
    cm_words hours;
    char *holidays;
    const char *given_in_days; /* the static name of an option whose duration has days or weeks, or NULL */

    /* Questions */
    cm_milestone_option *milestones;
    cm_grouping_option *groupings;
    size_t milestone_count, grouping_count;
    char *outcome;
    bool drivers;
    cm_period period;
    uint64_t slowest;

    /* Results of mine */
    uint64_t min_count, variants;
    double min_dependency, min_handover, noise, relative_to_best, long_distance;
    unsigned miners, networks;
    bool case_table;

    /* convert, check, diff and generate */
    cm_words keep;
    cm_sort_order sort;
    char *model, *process;
    cm_words silent, initial, final;
    uint64_t max_states;
    bool common;
    char *from;
    uint64_t events, size, seed, activities, resources; /* all but the seed: 0 if not given */
    double skew;
    cm_shape shape;
    cm_row_order row_order;

    /* explore */
    uint64_t port;
    bool no_browser, keep_none;
    bool is_inquiry; /* of a question. Its output is for rank 0 alone, and need not last */

    /* Tuning, which changes no result. A size or count of 0 is chosen by the job. */
    uint64_t memory, chunk, buckets, lanes;
    char *scratch, *checkpoint;
    int64_t checkpoint_every;
    bool no_combine, compress_shuffle;
    cm_parser parser;
    cm_join_strategy join_strategy;
} cm_options;

/* Whether the job carries the columns that play no role: those of --keep, or else all. */
static inline bool cm_options_need_further_columns(const cm_options *options)
{
    return (options->command == CM_EXPLORE && !options->keep_none) || options->command == CM_CONVERT ||
           options->drivers;
}
