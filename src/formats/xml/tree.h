/* A small XML document in memory. Names lose their namespace prefix, and all text is UTF-8. */
#pragma once

#include "base/dictionary.h"

/* Strings are offsets in the document's. Links that lead nowhere are CM_NO_ID. */
typedef struct {
    size_t name; /* followed by the attributes' names and values, and an empty string */
    size_t text; /* all the content of an element without children */
    uint32_t parent, first_child, last_child, next_sibling;
    uint32_t line;
} cm_xml_element;

/* Elements are numbered in document order, from the root. */
typedef struct {
    const char *name;
    cm_buffer strings;
    cm_xml_element *elements;
    size_t count, capacity;
} cm_xml;

/* Refuses a document with declarations of its own, so no entity is expanded or loaded. Free it even on
 * failure. */
bool cm_xml_parse(cm_text bytes, const char *name, cm_xml *xml, cm_error *err);
void cm_xml_free(cm_xml *xml);

/* All of these accept CM_NO_ID for an element, and ignore the letter case of names. */
const char *cm_xml_name(const cm_xml *xml, uint32_t element);
bool cm_xml_is(const cm_xml *xml, uint32_t element, const char *name);
uint32_t cm_xml_child(const cm_xml *xml, uint32_t element, const char *name);

/* Empty where there is none. */
const char *cm_xml_attribute(const cm_xml *xml, uint32_t element, const char *name);
const char *cm_xml_text(const cm_xml *xml, uint32_t element);

/* The one child of this name. Fails if there is none, or more. */
uint32_t cm_xml_only_child(const cm_xml *xml, uint32_t element, const char *name, cm_error *err);

/* Records a failure that names the file and the element's line, and is false. */
bool cm_xml_fail(const cm_xml *xml, uint32_t element, cm_error *err, const char *format, ...) CM_PRINTF(4);

/* Numbers an element by its id attribute. CM_NO_ID if that is missing or taken, and on failure. */
uint32_t cm_xml_add_id(const cm_xml *xml, uint32_t element, cm_dictionary *ids, cm_error *err);

/* The number of the id that an attribute refers to. Fails with CM_NO_ID if there is no such id. */
uint32_t cm_xml_follow(const cm_xml *xml, uint32_t element, const char *attribute, const cm_dictionary *ids,
                       cm_error *err);

#define CM_FOR_XML_CHILDREN(child, xml, element)                                                   \
    for (uint32_t child = (element) == CM_NO_ID ? CM_NO_ID : (xml)->elements[element].first_child; \
         (child) != CM_NO_ID; (child) = (xml)->elements[child].next_sibling)
