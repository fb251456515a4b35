/* The file of a format that is text: a head, the rows of all ranks, and a foot. */
#pragma once

#include "convert/rows.h"
#include "files/shared_file.h"

typedef struct {
    const cm_export *export;
    cm_buffer text; /* the format appends to it */
    cm_shared_file file;
    cm_error *err; /* keeps the first failure, so that a format need not check each step */
} cm_text_file;

typedef struct {
    void (*head)(cm_text_file *out);
    void (*row)(cm_text_file *out, const cm_export_row *row);
    const char *foot;
} cm_text_format;

/* Collective. */
bool cm_export_text(cm_export *export, cm_text_format format, cm_error *err);

static inline void cm_text_file_put(cm_text_file *out, const char *string)
{
    cm_buffer_append(&out->text, string, strlen(string), out->err);
}
