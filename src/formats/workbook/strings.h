/* A workbook's shared strings, which cells refer to by number. They are read only as far as they are asked
 * for, so a look at a header is quick. */
#pragma once

#include "formats/workbook/part.h"

/* Zeroed has none. It must not move once it is open. */
typedef struct {
    cm_part part;
    uint64_t memory_limit;
    cm_buffer texts;
    uint32_t *ends; /* of each in `texts` */
    size_t count, capacity;
    bool in_sounds;
    cm_error fault; /* that ended the reading */
} cm_strings;

/* As cm_part_open. */
bool cm_strings_open(cm_strings *strings, const cm_input *input, cm_archive *archive, size_t member,
                     cm_error *err);
void cm_strings_close(cm_strings *strings);

/* *text is valid until the next call, and has no bytes (NULL) if there is no such string. */
bool cm_strings_get(cm_strings *strings, uint64_t index, cm_text *text, cm_error *err);

/* Reads the rest, since only the end shows whether the part was damaged. */
bool cm_strings_verify(cm_strings *strings, cm_error *err);

/* Decodes escapes such as _x000D_ in the text that ends a buffer. */
void cm_strings_unescape(cm_buffer *texts, size_t start);
