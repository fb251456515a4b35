#include <expat.h>
#include <stdlib.h>
#include <uniconv.h>

#include "formats/xml/tree.h"

#define MAX_DEPTH 100
#define MAX_ELEMENTS 2000000

typedef struct {
    cm_xml *xml;
    XML_Parser expat;
    uint32_t open, depth;
    cm_error *err;
} parser;

static void refuse(parser *p, const char *cause)
{
    cm_error_set(p->err, CM_FAILED, "%s, line %lu: %s", p->xml->name, XML_GetCurrentLineNumber(p->expat),
                 cause);
    XML_StopParser(p->expat, XML_FALSE);
}

static void add_string(parser *p, const char *string)
{
    cm_buffer_append(&p->xml->strings, string, strlen(string) + 1, p->err);
}

static const char *without_prefix(const char *name)
{
    const char *colon = strchr(name, ':');
    return colon && colon[1] ? colon + 1 : name;
}

static void adopt(cm_xml *xml, uint32_t parent, uint32_t child)
{
    cm_xml_element *above = &xml->elements[parent];
    *(above->first_child == CM_NO_ID ? &above->first_child : &xml->elements[above->last_child].next_sibling) =
        child;
    above->last_child = child;
}

static void XMLCALL on_start(void *context, const char *name, const char **attributes)
{
    parser *p = context;
    cm_xml *xml = p->xml;
    if (++p->depth > MAX_DEPTH || xml->count == MAX_ELEMENTS)
        refuse(p, "a model may have 2,000,000 XML elements, nested 100 deep, and this file has more");
    if (!cm_ok(p->err) || !CM_RESERVE(xml->elements, xml->capacity, xml->count + 1, p->err))
        return;
    uint32_t id = (uint32_t)xml->count++, line = (uint32_t)XML_GetCurrentLineNumber(p->expat);
    xml->elements[id] = (cm_xml_element){xml->strings.length, 0, p->open, CM_NO_ID, CM_NO_ID, CM_NO_ID, line};
    add_string(p, without_prefix(name));
    for (; *attributes; attributes += 2) {
        add_string(p, without_prefix(attributes[0]));
        add_string(p, attributes[1]);
    }
    add_string(p, "");
    xml->elements[id].text = xml->strings.length;
    if (p->open != CM_NO_ID)
        adopt(xml, p->open, id);
    p->open = id;
}

static void XMLCALL on_text(void *context, const char *text, int length)
{
    parser *p = context;
    if (cm_ok(p->err) && p->xml->elements[p->open].first_child == CM_NO_ID)
        cm_buffer_append(&p->xml->strings, text, (size_t)length, p->err);
}

static void XMLCALL on_end(void *context, const char *name)
{
    (void)name;
    parser *p = context;
    if (!cm_ok(p->err))
        return;
    add_string(p, "");
    p->open = p->xml->elements[p->open].parent;
    p->depth--;
}

static void XMLCALL on_doctype(void *context, const char *name, const char *system_id, const char *public_id,
                               int has_declarations)
{
    (void)name, (void)system_id, (void)public_id;
    if (has_declarations)
        refuse(context,
               "the DOCTYPE has entity or other declarations, which casemill does not read; remove it");
}

/* Teaches expat an encoding of single bytes, such as windows-1252. */
static int XMLCALL on_encoding(void *context, const char *name, XML_Encoding *encoding)
{
    (void)context;
    for (int value = 0; value < 256; value++) {
        char byte = (char)value;
        uint32_t room[4];
        size_t length = CM_COUNT_OF(room);
        uint32_t *characters = u32_conv_from_encoding(name, iconveh_error, &byte, 1, NULL, room, &length);
        encoding->map[value] = characters && length == 1 ? (int)characters[0] : -1;
        if (characters != room)
            free(characters);
    }
    return XML_STATUS_OK;
}

bool cm_xml_parse(cm_text bytes, const char *name, cm_xml *xml, cm_error *err)
{
    *xml = (cm_xml){.name = name};
    parser p = {xml, XML_ParserCreate(NULL), CM_NO_ID, 0, err};
    if (!p.expat)
        return cm_fail(err, "out of memory while reading %s", name);
    XML_SetUserData(p.expat, &p);
    XML_SetElementHandler(p.expat, on_start, on_end);
    XML_SetCharacterDataHandler(p.expat, on_text);
    XML_SetStartDoctypeDeclHandler(p.expat, on_doctype);
    XML_SetUnknownEncodingHandler(p.expat, on_encoding, NULL);
    if (XML_Parse(p.expat, bytes.bytes, (int)bytes.length, XML_TRUE) != XML_STATUS_OK)
        cm_error_set(err, CM_FAILED, "%s, line %lu: %s: %s; --model takes a whole BPMN, PNML or PTML file",
                     name, XML_GetCurrentLineNumber(p.expat), xml->count ? "broken XML" : "not XML",
                     XML_ErrorString(XML_GetErrorCode(p.expat)));
    XML_ParserFree(p.expat);
    return cm_ok(err);
}
