#include "formats/xml/tree.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

const char *cm_xml_name(const cm_xml *xml, uint32_t element)
{
    return element == CM_NO_ID ? "" : xml->strings.bytes + xml->elements[element].name;
}

bool cm_xml_is(const cm_xml *xml, uint32_t element, const char *name)
{
    return strcasecmp(cm_xml_name(xml, element), name) == 0;
}

uint32_t cm_xml_child(const cm_xml *xml, uint32_t element, const char *name)
{
    CM_FOR_XML_CHILDREN (child, xml, element)
        if (cm_xml_is(xml, child, name))
            return child;
    return CM_NO_ID;
}

static const char *after(const char *string)
{
    return string + strlen(string) + 1;
}

const char *cm_xml_attribute(const cm_xml *xml, uint32_t element, const char *name)
{
    if (element != CM_NO_ID)
        for (const char *key = after(cm_xml_name(xml, element)); *key; key = after(after(key)))
            if (strcasecmp(key, name) == 0)
                return after(key);
    return "";
}

const char *cm_xml_text(const cm_xml *xml, uint32_t element)
{
    bool is_leaf = element != CM_NO_ID && xml->elements[element].first_child == CM_NO_ID;
    return is_leaf ? xml->strings.bytes + xml->elements[element].text : "";
}

uint32_t cm_xml_only_child(const cm_xml *xml, uint32_t element, const char *name, cm_error *err)
{
    uint32_t first = cm_xml_child(xml, element, name);
    if (first == CM_NO_ID)
        cm_xml_fail(xml, element, err, "there is no <%s> here; export the model again", name);
    CM_FOR_XML_CHILDREN (child, xml, element)
        if (child != first && cm_xml_is(xml, child, name))
            cm_xml_fail(xml, child, err, "this is a second <%s>; keep one model in the file", name);
    return cm_ok(err) ? first : CM_NO_ID;
}

bool cm_xml_fail(const cm_xml *xml, uint32_t element, cm_error *err, const char *format, ...)
{
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return cm_fail(err, "%s, line %u: %s", xml->name, xml->elements[element].line, cause);
}

uint32_t cm_xml_add_id(const cm_xml *xml, uint32_t element, cm_dictionary *ids, cm_error *err)
{
    cm_text id = cm_text_of(cm_xml_attribute(xml, element, "id"));
    if (id.length == 0)
        cm_xml_fail(xml, element, err, "%s has no id", cm_show(cm_text_of(cm_xml_name(xml, element))).text);
    else if (cm_dictionary_find(ids, id) != CM_NO_ID)
        cm_xml_fail(xml, element, err, "the id %s is used twice", cm_show(id).text);
    return cm_ok(err) ? cm_dictionary_add(ids, id, err) : CM_NO_ID;
}

uint32_t cm_xml_follow(const cm_xml *xml, uint32_t element, const char *attribute, const cm_dictionary *ids,
                       cm_error *err)
{
    cm_text id = cm_text_of(cm_xml_attribute(xml, element, attribute));
    uint32_t number = cm_dictionary_find(ids, id);
    if (number == CM_NO_ID)
        cm_xml_fail(xml, element, err, "%s=%s names no node of the model", attribute, cm_show(id).text);
    return number;
}

void cm_xml_free(cm_xml *xml)
{
    cm_buffer_free(&xml->strings);
    free(xml->elements);
    *xml = (cm_xml){0};
}
