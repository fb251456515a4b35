#include "options/table.h"

enum {
    MINE = 1 << CM_MINE,
    INSPECT = 1 << CM_INSPECT,
    CONVERT = 1 << CM_CONVERT,
    CHECK = 1 << CM_CHECK,
    DIFF = 1 << CM_DIFF,
    EXPLORE = 1 << CM_EXPLORE,
    GENERATE = 1 << CM_GENERATE,
    SELECTING = MINE | CONVERT | CHECK,
    WRITING = SELECTING | DIFF | GENERATE,
    ALL = WRITING | INSPECT | EXPLORE
};

#define AS(type, member) .kind = CM_OPTION_##type, .offset = offsetof(cm_options, member)
#define IN_SET(type, member) .in_set = true, AS(type, member)

static const cm_option output[] = {
    {"output", "PATH", AS(TEXT, output), "Where the result goes. It appears whole or not at all",
     .letter = 'o'},
    {"force", NULL, AS(SWITCH, force), "Replace a file, or a folder that casemill wrote", .letter = 'f'},
};

static const cm_option serving[] = {
    {"port", "N", AS(COUNT, port), "Listen on this port of 127.0.0.1 (default: a free one)", .least = "1",
     .most = "65535"},
    {"no-browser", NULL, AS(SWITCH, no_browser), .help = "Only print the address"},
    {"keep-none", NULL, AS(SWITCH, keep_none), .help = "Hold no further columns, which is quicker"},
};

static const cm_option columns[] = {
    {"case", "COL", AS(WORDS, case_columns), .help = "Case id. Repeat it for a key of several columns"},
    {"activity", "COL", AS(WORDS, activity_columns),
     .help = "Activity. Repeated, the values are joined with +"},
    {"time", "COL", AS(WORDS, time_columns),
     .help = "When the event started. Twice: a date and a time column"},
    {"end-time", "COL", AS(WORDS, end_time_columns),
     .help = "When it ended. Twice: a date and a time column"},
    {"resource", "COL", AS(TEXT, resource_column), .help = "Who did it"},
    {"order", "COL", AS(TEXT, order_column), .help = "A number that orders events with equal start times"},
    {"lifecycle-column", "COL", AS(TEXT, lifecycle_column), .help = "Where start and complete are written"},
};

static const cm_option reading[] = {
    {"no-time", NULL, AS(SWITCH, no_time), .help = "Read no times: order by --order and by position"},
    {"time-format", "FMT", AS(TEXT, time_format),
     .help = "strptime directives with %f and %z, or unix, unix-ms, unix-us"},
    {"day-first", NULL, AS(SWITCH, day_first), .help = "03/04/2021 is 3 April"},
    {"month-first", NULL, AS(SWITCH, month_first), .help = "03/04/2021 is 4 March"},
    {"timezone", "ZONE", AS(TEXT, timezone),
     .help = "Zone of times with no offset, such as Europe/Berlin (default: UTC)"},
    {"lifecycle", "auto|all|complete|pair", AS(CHOICE, lifecycle),
     "Take every row, only completions, or a start and its completion as one event", .preset = "auto"},
    {"delimiter", "C", AS(DELIMITER, delimiter),
     .help = "One character, or tab (default: found among , ; tab |)"},
    {"quote", "double|none", AS(CHOICE, quote), "With none, a quotation mark is text like any other",
     .preset = "double"},
    {"no-header", NULL, AS(SWITCH, no_header), .help = "The first row is an event. Name columns by position"},
    {"encoding", "NAME", AS(TEXT, encoding), .help = "Any name that iconv knows (default: UTF-8)"},
    {"sheet", "NAME|N", AS(WORDS, sheets),
     .help = "Of a workbook, the sheet to read (default: the one whose header fits)"},
    {"member", "PATTERN", AS(WORDS, members),
     .help = "Of a zip archive, read only these members: '*.csv'. May be repeated"},
    {"recursive", NULL, AS(SWITCH, recursive), .help = "Of a folder, read the subfolders too"},
    {"on-error", "stop|skip", AS(CHOICE, on_error), "Stop at a bad row, or leave it out and count it",
     .preset = "stop"},
};

static const cm_option enriching[] = {
    {"join", "FILE", AS(JOIN, joins), .help = "Add the columns of a CSV table. May be repeated"},
    {"on", "LOGCOL=KEYCOL", AS(JOIN_KEY, joins),
     .help = "Key of the last --join. Repeat it for a key of several columns"},
    {"inner", NULL, AS(SWITCH, inner), .help = "Drop events that match no row of a joined table"},
    {"rename", "FILE", AS(TEXT, rename), .help = "Rename activities by a CSV with the header from,to"},
    {"dedupe", NULL, AS(SWITCH, dedupe), .help = "Keep only the first of equal events"},
};

static const cm_option selecting[] = {
    {"where", "COL=VALUE", AS(WORDS, where),
     .help = "Keep events. Also !=; for numbers <, <=, >, >=; for shell patterns ~, !~"},
    {"events-since", "TIME", AS(TEXT, events_since),
     .help = "Keep events that start at or after TIME. This cuts cases"},
    {"events-until", "TIME", AS(TEXT, events_until),
     .help = "Keep events that start before TIME. This cuts cases"},
    {"trim", "A B", AS(PAIRS, trim), .help = "Keep of each case the events from its first A to the next B"},
    {"case-where", "COL=VALUE", IN_SET(WORDS, case_where),
     .help = "Keep the cases in which an event matches"},
    {"case-value", "COL=VALUE", IN_SET(WORDS, case_value),
     .help = "Keep the cases whose first value in a column matches, as for --by"},
    {"with", "A", IN_SET(WORDS, with), .help = "Keep cases that have activity A. Repeated: all of them"},
    {"without", "A", IN_SET(WORDS, without), .help = "Keep cases that lack A. Repeated: all of them"},
    {"starts-with", "A", IN_SET(WORDS, starts_with),
     .help = "Keep cases that start with A. Repeated: any of them"},
    {"ends-with", "A", IN_SET(WORDS, ends_with), .help = "Keep cases that end with A. Repeated: any of them"},
    {"follows", "A B", IN_SET(PAIRS, follows), .help = "Keep cases in which B comes some time after A"},
    {"directly-follows", "A B", IN_SET(PAIRS, directly_follows),
     .help = "Keep cases in which B comes right after A"},
    {"same-resource", "A B", IN_SET(PAIRS, same_resource),
     .help = "Keep cases in which one resource did both A and B"},
    {"variant", "JSON", IN_SET(WORDS, variant),
     .help = "Keep cases of the variant '[\"A\",\"B\"]'. Repeated: any of them"},
    {"since", "TIME", IN_SET(TEXT, since), .help = "Keep cases that start at or after TIME"},
    {"until", "TIME", IN_SET(TEXT, until), .help = "Keep cases that start before TIME"},
    {"min-duration", "D", IN_SET(DURATION, min_duration),
     .help = "Keep cases that last at least D: 90m, 36h, 14d"},
    {"max-duration", "D", IN_SET(DURATION, max_duration), .help = "Keep cases that last at most D"},
    {"late", NULL, IN_SET(SWITCH, late), .help = "Keep cases that are late for any --between A B --within D"},
    {"invert", NULL, IN_SET(SWITCH, invert), .help = "Keep the cases that the filters of cases would drop"},
    {"and", NULL, AS(AND, next_set),
     .help = "Begin a further set of filters of cases, with an --invert of its own"},
    {"top-variants", "N", AS(COUNT, top_variants), "Keep the cases of the N most frequent variants",
     .least = "1"},
};

static const cm_option working_time[] = {
    {"hours", "HOURS", AS(WORDS, hours),
     .help = "Only these count in durations: 'Mon-Fri 09:00-17:00'. May be repeated", .per_question = true},
    {"holidays", "FILE", AS(TEXT, holidays),
     .help = "Nothing counts on the dates in the first column of this CSV file"},
};

static const cm_option questions[] = {
    {"between", "A B", AS(BETWEEN, milestones), "How long from the first A to the next B? May be repeated",
     .only = SELECTING},
    {"within", "D", AS(WITHIN, milestones), "The deadline of the last --between", .only = SELECTING},
    {"by", "COL", AS(BY, groupings), "Group the cases by their value in a column. May be repeated",
     .only = MINE | CHECK},
    {"bands", "N,N,...", AS(BANDS, groupings), "Cut the numbers of the last --by at these limits",
     .only = MINE | CHECK},
    {"compare", "X Y", AS(COMPARE, groupings),
     .help = "Put the steps of two groups of the last --by side by side"},
    {"drivers", NULL, AS(SWITCH, drivers),
     .help = "What do slow cases, or those with the --outcome, have in common?"},
    {"outcome", "A", AS(TEXT, outcome),
     .help = "Count the cases that have activity A, for --by and --drivers"},
    {"period", "day|week|month|quarter|year", AS(CHOICE, period),
     "Show the trend of cases and their durations", .only = MINE | CHECK},
    {"slowest", "N", AS(COUNT, slowest), "List the N longest cases, event by event", .least = "1"},
};

static const cm_option results[] = {
    {"min-count", "N", AS(COUNT, min_count), "Least count of an edge of the dependency graph", .preset = "1",
     .only = MINE},
    {"min-dependency", "F", AS(FRACTION, min_dependency), "Least dependency of such an edge, from -1 to 1",
     "0.5", "-1", "1", .only = MINE},
    {"min-handover", "F", AS(FRACTION, min_handover),
     "Least handovers per case of an edge of the handover graph (default: the 100 strongest)", .least = "0",
     .only = MINE},
    {"variants", "N|all", AS(LIMIT, variants), "How many variants to list", .preset = "1000", .only = MINE},
    {"case-table", NULL, AS(SWITCH, case_table), "Also write a table with a row per case",
     .only = MINE | CHECK},
    {"network", "together|subcontracting|similar", AS(CHOICES, networks),
     "Also write this network of resources. May be repeated", .only = MINE},
    {"miner", "heuristics|inductive", AS(CHOICES, miners), "Also discover this model. May be repeated",
     .only = MINE},
    {"noise", "F|auto", AS(FRACTION, noise), "Share of rare behaviour that a miner leaves out", "0.2", "0",
     "1", .only = MINE},
    {"relative-to-best", "F", AS(FRACTION, relative_to_best),
     "Heuristics: keep only edges within F of their activity's best dependency", .least = "0", .most = "2",
     .only = MINE},
    {"long-distance", "F", AS(FRACTION, long_distance),
     "Heuristics: add long-distance edges with a dependency of at least F", .least = "0", .most = "1",
     .only = MINE},
    {"json", NULL, AS(SWITCH, json), "Answer in JSON", .only = INSPECT},
    {"keep", "COL", AS(WORDS, keep),
     "Keep this further column, in a converted log, the table of cases or explore. May be repeated",
     .only = SELECTING | EXPLORE, .per_question = true},
    {"sort", "input|case|time", AS(CHOICE, sort), "Order of the rows", .preset = "input", .only = CONVERT},
    {"model", "FILE", AS(TEXT, model), "The model, as BPMN, PNML or PTML", .only = CHECK | EXPLORE},
    {"process", "NAME", AS(TEXT, process), "The pool or process of a BPMN file that has several",
     .only = CHECK | EXPLORE, .per_question = true},
    {"silent", "PATTERN", AS(WORDS, silent),
     "Tasks or transitions of this name or id leave no event. May be repeated", .only = CHECK | EXPLORE,
     .per_question = true},
    {"initial", "PLACE", AS(WORDS, initial), "A net begins with a token there. Repeated: on all of them",
     .only = CHECK | EXPLORE, .per_question = true},
    {"final", "PLACE", AS(WORDS, final), "A net ends with a token there. Repeated: on any one of them",
     .only = CHECK | EXPLORE, .per_question = true},
    {"max-states", "N", AS(COUNT, max_states), "Give up aligning a variant after N states", "1000000", "1",
     .only = CHECK | EXPLORE, .per_question = true},
    {"common", NULL, AS(SWITCH, common), "Also write the events that both logs have", .only = DIFF},
    {"events", "N", AS(COUNT, events), "How many events to write: 50000, 8M, 1e9", .least = "1",
     .only = GENERATE},
    {"size", "SIZE", AS(SIZE, size), "How many bytes to write: 100K, 10G", .least = "1K", .only = GENERATE},
    {"seed", "N", AS(COUNT, seed), "Another seed gives another log", .preset = "1", .only = GENERATE},
    {"from", "LOG", AS(TEXT, from), "Repeat the cases of this log under new ids", .only = GENERATE},
    {"shape", "desk|erp", AS(CHOICE, shape), "A service desk's few activities, or an ERP system's many",
     .preset = "desk", .only = GENERATE},
    {"activities", "N", AS(COUNT, activities), "How many activities (default: the shape's)", .least = "1",
     .most = "1000000", .only = GENERATE},
    {"resources", "N", AS(COUNT, resources), "How many resources (default: the shape's)", .least = "1",
     .most = "100000000", .only = GENERATE},
    {"skew", "F", AS(FRACTION, skew), "How uneven the log is; 0 is even", "1", "0", "10", .only = GENERATE},
    {"row-order", "time|case|random", AS(CHOICE, row_order), "Order of the rows", .preset = "time",
     .only = GENERATE},
    {"raw-text", NULL, AS(SWITCH, raw_text), .help = "Put no ' before CSV text that a spreadsheet would run"},
};

static const cm_option tuning[] = {
    {"memory", "SIZE", AS(SIZE, memory), "Budget per rank: 512M, 4G (default: 70% of the rank's share)",
     .least = "16M"},
    {"scratch", "DIR", AS(TEXT, scratch),
     .help = "Where to put what does not fit in memory (default: $TMPDIR)"},
    {"checkpoint", "DIR", AS(TEXT, checkpoint),
     "Save progress there, also on SIGUSR1. The same command resumes", .only = SELECTING | DIFF},
    {"checkpoint-every", "D", AS(DURATION, checkpoint_every), "Time between checkpoints", .preset = "10m",
     .only = SELECTING | DIFF},
    {"chunk", "SIZE", AS(SIZE, chunk), "Input bytes per rank and round of the shuffle", .least = "1K"},
    {"buckets", "N", AS(COUNT, buckets), "Number of hash partitions", .least = "1", .most = "1048576"},
    {"lanes", "N", AS(COUNT, lanes), "For studies: read as one of N ranks would", .least = "1",
     .most = "65536"},
    {"no-combine", NULL, AS(SWITCH, no_combine), .help = "Do not combine events before the shuffle"},
    {"compress-shuffle", NULL, AS(SWITCH, compress_shuffle),
     .help = "Compress what ranks exchange, for slow networks"},
    {"join-strategy", "auto|broadcast|repartition|semi", AS(CHOICE, join_strategy),
     "How a table reaches the events", .preset = "auto", .only = SELECTING | EXPLORE},
    {"parser", "auto|libcsv", AS(CHOICE, parser), "With libcsv, no record takes the vector path",
     .preset = "auto"},
    {"max-record", "SIZE", AS(SIZE, max_record), "Refuse a longer record, as its quoting is likely broken",
     "16M", "1", .most = "1G"},
};

static const cm_option messages[] = {
    {"quiet", NULL, AS(SWITCH, quiet), "No progress and no notices", .letter = 'q'},
    {"progress", "auto|bar|lines|none", AS(CHOICE, progress),
     "With auto, a bar on a terminal and plain lines elsewhere", .preset = "auto"},
    {"help", NULL, AS(SWITCH, help), "Show this command's help", .letter = 'h'},
};

#define LIST(options) options, CM_COUNT_OF(options)

static const cm_option_section sections[] = {
    {"Output", WRITING, CM_AFFECTS_NEITHER, LIST(output)},
    {"Serving", EXPLORE, CM_AFFECTS_NEITHER, LIST(serving)},
    {"Result", WRITING, CM_AFFECTS_RESULT, LIST(results)},
    {"Columns (a header, a position from 1 or an XES key; usual headers need no option)", ALL,
     CM_AFFECTS_RESULT, LIST(columns)},
    {"Reading", ALL, CM_AFFECTS_RESULT, LIST(reading)},
    {"Joining and cleaning", SELECTING | EXPLORE, CM_AFFECTS_RESULT, LIST(enriching)},
    {"Selecting", SELECTING, CM_AFFECTS_RESULT, LIST(selecting)},
    {"Working time, by the clock of --timezone", SELECTING | EXPLORE, CM_AFFECTS_RESULT, LIST(working_time)},
    {"Questions", MINE, CM_AFFECTS_RESULT, LIST(questions)},
    {"Tuning (changes no result)", ALL, CM_AFFECTS_SPEED, LIST(tuning)},
    {"Messages", ALL, CM_AFFECTS_NEITHER, LIST(messages)},
};

static bool advance(cm_option_walk *walk)
{
    if (walk->option && ++walk->option < walk->section->options + walk->section->count)
        return true;
    walk->section = walk->section ? walk->section + 1 : sections;
    if (walk->section == sections + CM_COUNT_OF(sections))
        return false;
    walk->option = walk->section->options;
    return true;
}

bool cm_option_next(cm_option_walk *walk)
{
    while (advance(walk))
        if (cm_option_commands(walk) & walk->commands)
            return true;
    return false;
}

cm_text cm_option_choice(const cm_option *option, unsigned index)
{
    const char *word = option->argument;
    for (; index; index--, word++) {
        word = strchr(word, '|');
        if (!word)
            return (cm_text){0};
    }
    return (cm_text){word, strcspn(word, "|")};
}

cm_option_walk cm_option_named(const char *name)
{
    for (cm_option_walk walk = CM_EVERY_OPTION; cm_option_next(&walk);)
        if (strcmp(name, walk.option->name) == 0)
            return walk;
    return (cm_option_walk){0};
}

bool cm_option_takes_path(const cm_option *option)
{
    static const char *const paths[] = {"PATH", "FILE", "DIR", "LOG"};
    for (size_t i = 0; option->argument && i < CM_COUNT_OF(paths); i++)
        if (strcmp(option->argument, paths[i]) == 0)
            return true;
    return false;
}
