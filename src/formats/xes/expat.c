/* Reads XES with expat. To start in the middle of a file, expat is first told the tags that are
 * open there. */
#include <ctype.h>
#include <expat.h>

#include "formats/signature.h"
#include "formats/xes/reader.h"

/* expat copies all that it is fed, and is often needed for one trace only. */
#define FIRST_PIECE (2 * CM_KIB)
#define LARGEST_PIECE (512 * CM_KIB)

typedef struct {
    cm_xes_reader *reader;
    uint64_t limit, first_line;
    uint64_t origin; /* added to expat's byte index, it gives an offset in the file */
    bool stopped;
    cm_error *err;
} expat_run;

static const struct {
    size_t depth;
    const char *name, *verdict;
} foreign_elements[] = {
#define OCEL CM_OBJECT_CENTRIC "; " CM_FLATTEN
    {0, "html", "a web page, not a log; the download may have led to a sign-in page"},
    {0, "WorkflowLog", "an MXML log; open it in ProM or Disco, and export it as XES"},
    {0, "Workbook", "an Excel workbook; save the sheet with the events as \"CSV UTF-8\""},
    {0, "pnml", "a Petri net, not a log; give a model to check with --model"},
    {0, "ptml", "a process tree, not a log; give a model to check with --model"},
    {1, "object-types", OCEL},
    {1, "event-types", OCEL},
    {1, "objects", OCEL},
    {1, "events", OCEL},
};

static uint64_t current_line(const expat_run *run)
{
    return run->first_line + XML_GetCurrentLineNumber(run->reader->expat) - 1;
}

static void stop(expat_run *run)
{
    run->stopped = true;
    XML_StopParser(run->reader->expat, XML_FALSE);
}

static const char *without_prefix(const char *name)
{
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

static cm_xes_kind kind_of(const char *name)
{
    static const char *const names[CM_XES_OTHER] = {[CM_XES_TRACE] = "trace",
                                                    [CM_XES_EVENT] = "event",
                                                    [CM_XES_STRING] = "string",
                                                    [CM_XES_DATE] = "date",
                                                    [CM_XES_FLOAT] = "float"};
    cm_xes_kind kind = 0;
    while (kind < CM_XES_OTHER && strcmp(name, names[kind]) != 0)
        kind++;
    return kind;
}

static cm_xes_tag tag_of(const expat_run *run, const char *name, const char **attributes)
{
    cm_xes_tag tag = {.kind = kind_of(name),
                      .offset = run->origin + (uint64_t)XML_GetCurrentByteIndex(run->reader->expat),
                      .line = current_line(run)};
    for (; *attributes; attributes += 2)
        if (strcmp(without_prefix(attributes[0]), "key") == 0)
            tag.key = cm_text_of(attributes[1]);
        else if (strcmp(without_prefix(attributes[0]), "value") == 0)
            tag.value = cm_text_of(attributes[1]);
    if (!tag.key.bytes)
        tag.value = (cm_text){0};
    return tag;
}

static bool fail_too_long(cm_xes_reader *reader, uint64_t line, cm_error *err)
{
    return cm_xes_fail(reader, line, err,
                       "a tag or comment is longer than --max-record; look for a quote that never closes, or "
                       "raise that limit");
}

/* Checks the root and its children, and notes how the file spells its tags. */
static bool check_outline(cm_xes_reader *reader, const char *name, const cm_xes_tag *tag, cm_error *err)
{
    const char *local = without_prefix(name), *path = reader->source.input.path;
    for (size_t i = 0; i < CM_COUNT_OF(foreign_elements); i++)
        if (foreign_elements[i].depth == reader->depth &&
            cm_text_equal_folded(cm_text_of(local), cm_text_of(foreign_elements[i].name)))
            return cm_fail(err, "%s is %s", path, foreign_elements[i].verdict);
    if (reader->depth == 0 && strcmp(local, "log") != 0)
        return cm_fail(err,
                       "%s is XML but not XES: its outermost element is %s, not \"log\"; export the events "
                       "as XES or CSV",
                       path, cm_show(cm_text_of(name)).text);
    if (reader->depth == 0)
        return cm_buffer_print(&reader->root_tag, err, "<%s>", name);
    return tag->kind != CM_XES_TRACE || reader->trace_tag.length ||
           cm_buffer_print(&reader->trace_tag, err, "<%s", name);
}

/* False when expat is to stop: at the limit, or with an error. */
static bool take_tag(expat_run *run, const char *name, const char **attributes)
{
    cm_xes_reader *reader = run->reader;
    cm_xes_tag tag = tag_of(run, without_prefix(name), attributes);
    if (reader->depth <= 1 && !check_outline(reader, name, &tag, run->err))
        return false;
    if (cm_xes_stops_at(reader, &tag, run->limit))
        return false;
    if (tag.key.length + tag.value.length > reader->options->max_record)
        return fail_too_long(reader, tag.line, run->err);
    return cm_xes_enter(reader, &tag, run->err);
}

static void XMLCALL on_start(void *context, const char *name, const char **attributes)
{
    if (!take_tag(context, name, attributes))
        stop(context);
}

static void XMLCALL on_end(void *context, const char *name)
{
    (void)name;
    expat_run *run = context;
    if (!run->stopped && !cm_xes_leave(run->reader, run->err))
        stop(run);
}

static void XMLCALL on_text(void *context, const char *text, int length)
{
    expat_run *run = context;
    for (int i = 0; run->reader->bare_key.length && !run->stopped && i < length; i++)
        if (!isspace((unsigned char)text[i]) && !cm_xes_take_text(run->reader, current_line(run), run->err))
            stop(run);
}

/* With no declarations of its own, a file has no entity to expand or to load. */
static void XMLCALL on_doctype(void *context, const char *name, const char *system_id, const char *public_id,
                               int has_declarations)
{
    (void)name, (void)system_id, (void)public_id;
    expat_run *run = context;
    if (!has_declarations)
        return;
    (void)cm_xes_fail(run->reader, current_line(run), run->err,
                      "the DOCTYPE has entity or other declarations, which XES does not use and casemill "
                      "does not read; remove it");
    stop(run);
}

static bool start(expat_run *run)
{
    cm_xes_reader *reader = run->reader;
    XML_Parser expat = reader->expat;
    cm_buffer *open = &reader->scratch;
    open->length = 0;
    bool ok = cm_buffer_append(open, reader->root_tag.bytes, reader->root_tag.length, run->err);
    for (size_t depth = 1; ok && depth < reader->depth; depth++)
        ok = cm_buffer_print(open, run->err, "<%s>", reader->open_names[depth].bytes);
    /* The stream has recoded the file, whatever its declaration says. */
    XML_ParserReset(expat, "UTF-8");
    if (!ok || (open->length && XML_Parse(expat, open->bytes, (int)open->length, XML_FALSE) != XML_STATUS_OK))
        return cm_fail(run->err, "out of memory while reading %s", reader->source.input.path);
    run->origin = reader->offset - open->length;
    XML_SetUserData(expat, run);
    XML_SetElementHandler(expat, on_start, on_end);
    XML_SetCharacterDataHandler(expat, on_text);
    XML_SetStartDoctypeDeclHandler(expat, on_doctype);
    return true;
}

static bool fail_malformed(const expat_run *run)
{
    cm_xes_reader *reader = run->reader;
    enum XML_Error code = XML_GetErrorCode(reader->expat);
    uint64_t line = current_line(run);
    if (code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN || code == XML_ERROR_PARTIAL_CHAR ||
        code == XML_ERROR_UNCLOSED_CDATA_SECTION)
        return cm_xes_fail(reader, line, run->err,
                           "the file is cut off: it ends before </log>; copy or export it again");
    uint64_t at = run->origin + (uint64_t)XML_GetCurrentByteIndex(reader->expat) - reader->window_offset;
    if (code == XML_ERROR_INVALID_TOKEN && at < reader->window.length &&
        (unsigned char)reader->window.bytes[at] >= 0x80)
        return cm_xes_fail(reader, line, run->err,
                           "the text is not UTF-8 that XML allows; name the file's encoding, such as "
                           "--encoding windows-1252");
    return cm_xes_fail(reader, line, run->err, "broken XML: %s; %s", XML_ErrorString(code),
                       code == XML_ERROR_INVALID_TOKEN
                           ? "in a value, write & as &amp; and < as &lt;, and leave out control characters"
                           : "mend it, or export the log again");
}

bool cm_xes_expat_read(cm_xes_reader *reader, uint64_t limit, cm_error *err)
{
    expat_run run = {.reader = reader, .limit = limit, .first_line = reader->line, .err = err};
    if (!start(&run))
        return false;
    uint64_t fed = reader->offset, parsed = fed;
    for (size_t piece = FIRST_PIECE; !reader->at_end; piece = CM_MIN(2 * piece, LARGEST_PIECE)) {
        /* expat may wait for twice the bytes of an unfinished token before it looks at them again. */
        if ((fed - parsed) / 2 > reader->options->max_record + LARGEST_PIECE)
            return fail_too_long(reader, current_line(&run), err);
        if (!cm_xes_load(reader, parsed, fed + piece, err))
            return false;
        size_t at = fed - reader->window_offset, length = CM_MIN(piece, reader->window.length - at);
        bool last = length < piece;
        if (XML_Parse(reader->expat, reader->window.bytes + at, (int)length, last) != XML_STATUS_OK)
            return run.stopped ? cm_ok(err) : fail_malformed(&run);
        fed += length;
        XML_Index index = XML_GetCurrentByteIndex(reader->expat);
        if (index >= 0 && run.origin + (uint64_t)index <= fed)
            parsed = CM_MAX(parsed, run.origin + (uint64_t)index);
        reader->at_end = last;
    }
    reader->offset = fed;
    reader->line = current_line(&run);
    return true;
}
