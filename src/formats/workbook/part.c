#include "formats/workbook/part.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"

#define BLOCK (32 * CM_KIB)
#define MOST_DEPTH 100
/* expat holds a whole tag or comment in memory. Lists of cell ranges make the longest. */
#define LONGEST_TAG (4 * CM_MIB)

bool cm_part_open(cm_part *part, const cm_input *input, cm_archive *archive, size_t member, cm_error *err)
{
    cm_input_details details = {.file = (char *)cm_input_file(input)};
    *part = (cm_part){.path = cm_format(err, "%s (its part %s)", input->path,
                                        cm_show(cm_text_of(cm_archive_name(archive, member))).text)};
    cm_input own = {.path = part->path, .details = &details};
    if (!part->path || !cm_archive_locate(archive, member, &own.facts, err))
        return false;
    part->size = own.facts.size;
    part->stream = cm_input_stream(&own, NULL, err);
    part->expat = XML_ParserCreate(NULL);
    return part->stream && (part->expat || cm_fail_memory(err));
}

void cm_part_close(cm_part *part)
{
    cm_stream_close(part->stream);
    XML_ParserFree(part->expat);
    free(part->path);
    *part = (cm_part){0};
}

uint64_t cm_part_position(const cm_part *part)
{
    return part->skimmed_tag ? part->skimmed_tag
                             : part->origin + (uint64_t)CM_MAX(XML_GetCurrentByteIndex(part->expat), 0);
}

void cm_part_stop(cm_part *part)
{
    part->stopped = true;
    part->text = NULL;
    XML_StopParser(part->expat, XML_FALSE);
}

void cm_part_fail(cm_part *part, const char *cause)
{
    cm_error_set(part->err, CM_FAILED,
                 "%s is damaged: %s; open the workbook in a spreadsheet program and save it again, or save "
                 "the sheet as CSV",
                 part->path, cause);
    cm_part_stop(part);
}

static const char *without_prefix(const char *name)
{
    for (const char *at = name; *at; at++)
        if (*at == ':')
            return at + 1;
    return name;
}

void XMLCALL cm_part_on_start(void *context, const char *name, const char **attributes)
{
    cm_part *part = context;
    part->full_name = name;
    if (++part->depth > MOST_DEPTH)
        cm_part_fail(part, "its elements are nested deeper than the limit of 100");
    if (!part->stopped && part->handlers.start)
        part->handlers.start(part->handlers.context, without_prefix(name), attributes);
    if (!cm_ok(part->err))
        cm_part_stop(part);
}

void XMLCALL cm_part_on_end(void *context, const char *name)
{
    cm_part *part = context;
    if (!part->stopped && part->handlers.end)
        part->handlers.end(part->handlers.context, without_prefix(name));
    part->depth--;
    if (!cm_ok(part->err))
        cm_part_stop(part);
}

void XMLCALL cm_part_on_text(void *context, const char *text, int length)
{
    cm_part *part = context;
    if (part->text && part->text->length - part->text_start + (size_t)length > CM_LONGEST_CELL)
        cm_part_fail(part, "a cell is longer than the limit of 256 KiB");
    if (part->text && !cm_buffer_append(part->text, text, (size_t)length, part->err))
        cm_part_stop(part);
}

static void XMLCALL on_doctype(void *context, const char *name, const char *system_id, const char *public_id,
                               int has_declarations)
{
    (void)name, (void)system_id, (void)public_id, (void)has_declarations;
    cm_part_fail(context, "it has a DOCTYPE, which no workbook may have");
}

static bool check_status(cm_part *part, enum XML_Status status)
{
    if (status != XML_STATUS_OK && !part->stopped)
        cm_part_fail(part, XML_ErrorString(XML_GetErrorCode(part->expat)));
    return cm_ok(part->err);
}

bool cm_part_begin(cm_part *part, uint64_t offset, cm_text opening, cm_part_handlers handlers, cm_error *err)
{
    XML_ParserReset(part->expat, NULL);
    XML_SetUserData(part->expat, part);
    XML_SetElementHandler(part->expat, cm_part_on_start, cm_part_on_end);
    XML_SetCharacterDataHandler(part->expat, cm_part_on_text);
    XML_SetStartDoctypeDeclHandler(part->expat, on_doctype);
    part->handlers = handlers;
    part->text = NULL;
    part->origin = offset - opening.length;
    part->offset = offset;
    part->depth = 0;
    part->stopped = part->ended = false;
    part->err = err;
    return check_status(part, XML_Parse(part->expat, opening.bytes, (int)opening.length, XML_FALSE));
}

bool cm_part_feed(cm_part *part, cm_error *err)
{
    part->err = err;
    if (part->stopped || part->ended)
        return true;
    size_t got;
    char *room = XML_GetBuffer(part->expat, BLOCK);
    if (!room || !cm_stream_read(part->stream, part->offset, room, BLOCK, &got, err))
        return cm_fail_memory(err);
    part->offset += got;
    part->ended = got < BLOCK;
    if (check_status(part, XML_ParseBuffer(part->expat, (int)got, part->ended)) && !part->stopped &&
        !part->ended && part->offset - cm_part_position(part) > LONGEST_TAG)
        cm_part_fail(part, "a tag is longer than the limit of 4 MiB");
    return cm_ok(err);
}

bool cm_part_finish(cm_part *part, cm_error *err)
{
    while (!part->stopped && !part->ended)
        if (!cm_part_feed(part, err))
            return false;
    return cm_ok(err);
}

const char *cm_part_attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(without_prefix(attributes[0]), name) == 0)
            return attributes[1];
    return "";
}

uint64_t cm_part_number(cm_text text, uint64_t most, uint64_t otherwise)
{
    uint64_t number = 0;
    for (size_t i = 0; i < text.length; i++) {
        const unsigned digit = (unsigned)(text.bytes[i] - '0');
        number = 10 * number + digit;
        if (digit > 9 || number > most)
            return otherwise;
    }
    return text.length ? number : otherwise;
}
