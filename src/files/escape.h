/* Users' text inside other languages. Each appends to `out`, without quotes around it. Bytes that are not
 * UTF-8, and characters that the language cannot hold, become U+FFFD. */
#pragma once

#include "base/buffer.h"

/* For element content and for attributes in either kind of quotes. Tabs and line ends survive both. */
bool cm_escape_xml(cm_buffer *out, cm_text text, cm_error *err);

/* Whether that loses nothing of a text that is UTF-8. */
bool cm_xml_can_hold(cm_text text);

/* For a label in double quotes. Labels are for looking at: one over 1,000 bytes is cut and ends in "...". */
bool cm_escape_dot(cm_buffer *out, cm_text text, cm_error *err);

/* For a string in double quotes. It is for streams too long to build as jansson values. */
bool cm_escape_json(cm_buffer *out, cm_text text, cm_error *err);
