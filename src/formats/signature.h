/* What the first bytes of a file say about it. */
#pragma once

#include "base/text.h"
#include "formats/inputs.h"

#define CM_UTF8_BOM "\xef\xbb\xbf"

#define CM_OBJECT_CENTRIC "an object-centric (OCEL) log"
#define CM_FLATTEN "flatten it to one object type, and export that as XES or CSV"

cm_compression cm_signature_compression(cm_text start);
bool cm_signature_is_store(cm_text start);

/* "UTF-16" or one of its kin, if the bytes have its byte order mark or its zeros; otherwise NULL. */
const char *cm_signature_wide_encoding(cm_text start);

/* These fail for what is no log, saying what it is and how to convert it: by its raw bytes, and by
 * its text. */
bool cm_signature_check_bytes(cm_text start, const char *path, cm_error *err);
bool cm_signature_check_text(cm_text start, const char *path, cm_error *err);

/* Takes a path, and jq's way to the events. */
#define CM_OTHER_JSON                                                                                       \
    "%s is JSON, but not JSON Lines, which has one event's object on each line; make lines of it with: jq " \
    "-c '%s' log.json > log.jsonl"

bool cm_signature_is_json_object(cm_text start);
bool cm_signature_is_xml(cm_text start);

/* The encoding in an XML declaration, or no bytes. */
cm_text cm_signature_xml_encoding(cm_text start);
