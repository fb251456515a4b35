/* The parts of the XES reader. Private to this folder.
 *
 * Two tokenizers report elements to elements.c. expat defines what the file means. simple.c takes the
 * tags that it can prove plain, and leaves the rest of a trace to expat at the first one that it cannot. */
#pragma once

#include "base/dictionary.h"
#include "files/stream.h"
#include "formats/source.h"

#define CM_XES_MAX_DEPTH 1000
#define CM_XES_SIMPLE_DEPTH 8

typedef enum { CM_XES_OF_EVENT, CM_XES_OF_TRACE, CM_XES_SCOPES } cm_xes_scope;
typedef enum {
    CM_XES_TRACE,
    CM_XES_EVENT,
    CM_XES_STRING,
    CM_XES_DATE,
    CM_XES_FLOAT,
    CM_XES_OTHER
} cm_xes_kind;

/* A start tag. `value.bytes` is NULL unless it has both a key and a value. */
typedef struct {
    cm_xes_kind kind;
    cm_text key, value;
    uint64_t offset, line;
} cm_xes_tag;

typedef struct {
    uint32_t key; /* its id in the dictionary of its scope */
    size_t begin, length;
} cm_xes_value;

typedef struct {
    cm_xes_value *items;
    size_t count, capacity;
} cm_xes_values;

/* A trace or an event. Its values, and a trace's events, start where those of the one before end. */
typedef struct {
    uint64_t offset, line;
    size_t values_end, events_end;
} cm_xes_element;

typedef struct {
    cm_xes_element *items;
    size_t count, capacity;
} cm_xes_elements;

/* Traces wait here until they are whole, since their attributes may follow their events. A long trace goes
 * out in parts, once a look ahead has found its attributes. */
typedef struct {
    cm_buffer text[CM_XES_SCOPES];
    cm_xes_values values[CM_XES_SCOPES];
    cm_xes_elements elements[CM_XES_SCOPES];
    size_t whole_traces, delivered_traces;
    bool looked_ahead;    /* through the trace that is open */
    cm_text *trace_cells; /* by key, of the trace being delivered */
} cm_xes_pending;

/* Where a column's cells come from: a key of one scope, with CM_NO_ID for the other. */
typedef struct {
    uint32_t key[CM_XES_SCOPES];
} cm_xes_origin;

typedef struct cm_xes_survey cm_xes_survey;

typedef struct {
    cm_source source;
    const cm_options *options;
    const char *encoding; /* of the stream, or NULL */
    cm_stream *stream;
    struct XML_ParserStruct *expat;
    cm_buffer root_tag, trace_tag; /* as this file spells them: "<log>" and "<trace" */
    uint64_t first_trace, head_lines;

    /* Bytes of the file from `window_offset` on, with a NUL after them. */
    cm_buffer window;
    uint64_t window_offset;
    bool window_is_last;

    /* Where reading stands. After a failure with `failed_at_line`, `line` is that of the fault. */
    uint64_t offset, line;
    size_t depth;
    cm_text open_names[CM_XES_SIMPLE_DEPTH]; /* by depth, of the elements that simple.c entered */
    bool in_trace, in_event, at_end, failed_at_line;
    cm_buffer scratch;
    cm_buffer bare_key; /* of the attribute just entered, if it has no value= */

    struct cm_xes_scout *scout;  /* once there is a long trace */
    cm_buffer *trace_attributes; /* of a scout's reader, which lists these, counted, and keeps nothing else */

    cm_xes_survey *survey; /* set while keys are looked for, and nothing is delivered */
    cm_dictionary keys[CM_XES_SCOPES];
    uint32_t *column_of_event_key;
    cm_xes_origin *origins; /* by column */
    size_t origins_capacity;
    bool *unseen;     /* by column */
    bool lacks_times; /* the survey met no time, so none may come */

    /* For the slice being read. */
    cm_rows *rows;
    cm_row_sink sink;
    uint64_t slice_limit;
    bool *kept[CM_XES_SCOPES];            /* by key: whether its values are needed */
    uint64_t kept_lengths[CM_XES_SCOPES]; /* a bit for the length of each such key, modulo 64 */
    cm_xes_pending pending;
    uint64_t empty_traces;
} cm_xes_reader;

/* Records a fault whose message leaves file and line to the caller. It is false. */
#define cm_xes_fail(reader, at_line, err, ...) \
    ((reader)->failed_at_line = true, (reader)->line = (at_line), cm_fail(err, __VA_ARGS__))

/* source.c */

/* Makes the window hold the bytes from `begin` to `end`, or to the end of the file. */
bool cm_xes_load(cm_xes_reader *reader, uint64_t begin, uint64_t end, cm_error *err);

/* Puts the reader at the start of a trace. */
void cm_xes_move_to(cm_xes_reader *reader, uint64_t offset, uint64_t line);

/* Reads on until a trace starts at or after `limit`, or to the end. A long trace is left at its first event
 * past the slice. */
bool cm_xes_read_until(cm_xes_reader *reader, uint64_t limit, cm_error *err);

/* Whether reading stops before this tag, which is then where the reader stands. */
bool cm_xes_stops_at(cm_xes_reader *reader, const cm_xes_tag *tag, uint64_t limit);

/* Another reader of the same file, which has read nothing. Close its source. */
cm_xes_reader *cm_xes_twin(const cm_xes_reader *reader, cm_error *err);

/* scout.c */

/* Takes all attributes of the open trace, and stays where it is. */
bool cm_xes_look_ahead(cm_xes_reader *reader, cm_error *err);

/* For a reader that stands at an event: opens the trace around it, with all its attributes. */
bool cm_xes_reopen_trace(cm_xes_reader *reader, cm_error *err);
void cm_xes_scout_free(struct cm_xes_scout *ahead);

/* expat.c: like cm_xes_read_until. At depth 0 it starts the document. */
bool cm_xes_expat_read(cm_xes_reader *reader, uint64_t limit, cm_error *err);

/* simple.c: like cm_xes_read_until, if it sets *reached; otherwise expat has to go on from here. */
bool cm_xes_simple_read(cm_xes_reader *reader, uint64_t limit, bool *reached, cm_error *err);

/* elements.c */

/* Readies the reader to deliver the columns that `rows` has in use. */
bool cm_xes_begin_rows(cm_xes_reader *reader, cm_rows *rows, cm_row_sink sink, cm_error *err);
bool cm_xes_enter(cm_xes_reader *reader, const cm_xes_tag *tag, cm_error *err);
bool cm_xes_leave(cm_xes_reader *reader, cm_error *err);

bool cm_xes_take_attribute(cm_xes_reader *reader, cm_xes_scope scope, const cm_xes_tag *tag, cm_error *err);

/* For text that stands directly in the attribute of `bare_key`. */
bool cm_xes_take_text(cm_xes_reader *reader, uint64_t line, cm_error *err);

/* rows.c */

/* Delivers the whole traces that wait, and forgets all that does. */
bool cm_xes_deliver(cm_xes_reader *reader, cm_error *err);

/* Delivers the events that wait, also those of the open trace, which goes on waiting. */
bool cm_xes_deliver_part(cm_xes_reader *reader, cm_error *err);
void cm_xes_end_element(cm_xes_pending *pending, cm_xes_scope scope);
void cm_xes_pending_free(cm_xes_pending *pending);

/* columns.c */

/* Surveys the file's keys, and makes the header of them. */
bool cm_xes_find_columns(cm_xes_reader *reader, const cm_words *wanted, cm_error *err);
bool cm_xes_survey_note(cm_xes_reader *reader, cm_xes_scope scope, const cm_xes_tag *tag, cm_error *err);
