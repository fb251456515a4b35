/* One XML part of a workbook, streamed through expat. */
#pragma once

#include <expat.h>

#include "formats/zip/archive.h"

/* Excel's limit is 32,767 characters. */
#define CM_LONGEST_CELL (256 * CM_KIB)

/* Any may be NULL. Names come without their prefix. An error that one of them sets ends the parsing. */
typedef struct {
    void (*start)(void *context, const char *name, const char **attributes);
    void (*end)(void *context, const char *name);
    void *context;
} cm_part_handlers;

/* Zeroed can be closed. */
typedef struct {
    char *path; /* for messages */
    uint64_t size;
    cm_stream *stream;
    XML_Parser expat;
    cm_part_handlers handlers;
    cm_buffer *text;   /* while a handler has set it, the text of elements is appended to it */
    size_t text_start; /* of the cell or string in it */

    uint64_t origin, offset; /* of what expat counts as its first byte, and of the next byte for it */
    size_t depth;            /* of the element at hand; the root's is 1 */
    const char *full_name;   /* of that element, with its prefix, while it starts */
    uint64_t skimmed_tag;    /* its offset, if that was not by expat (see skim.h); or 0 */
    bool stopped, ended;
    cm_error *err;
} cm_part;

/* Borrows the input's strings. Release the part with cm_part_close, also after a failure. */
bool cm_part_open(cm_part *part, const cm_input *input, cm_archive *archive, size_t member, cm_error *err);
void cm_part_close(cm_part *part);

/* Starts to parse at an offset. `opening` has the start tags of the elements that are open there. */
bool cm_part_begin(cm_part *part, uint64_t offset, cm_text opening, cm_part_handlers handlers, cm_error *err);

/* Parses one more block, unless the part has ended or was stopped. */
bool cm_part_feed(cm_part *part, cm_error *err);

/* Parses until it has. */
bool cm_part_finish(cm_part *part, cm_error *err);

/* What expat calls. The context is the part. */
void XMLCALL cm_part_on_start(void *context, const char *name, const char **attributes);
void XMLCALL cm_part_on_end(void *context, const char *name);
void XMLCALL cm_part_on_text(void *context, const char *text, int length);

/* For handlers. After stopping, none is called until the next beginning. */
void cm_part_stop(cm_part *part);
void cm_part_fail(cm_part *part, const char *cause);
uint64_t cm_part_position(const cm_part *part);

/* An attribute by its name without a prefix; empty if there is none. */
const char *cm_part_attribute(const char **attributes, const char *name);

/* Reads digits alone. Anything else, and a number above `most`, gives `otherwise`. */
uint64_t cm_part_number(cm_text text, uint64_t most, uint64_t otherwise);
