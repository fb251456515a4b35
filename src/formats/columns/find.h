/* Finds columns in a header by their names. */
#pragma once

#include "formats/columns/header.h"

/* Finds a COL: a header name, with letter case and surrounding blanks ignored, or a position from 1. The
 * error names `path` and `option` (such as "--case") and lists the header. */
bool cm_column_find(const cm_header *header, const char *name, const char *option, const char *path,
                    uint32_t *column, cm_error *err);

#define CM_NO_COLUMN UINT32_MAX

/* The columns that fit a purpose best: none, one, or two that tie. */
typedef struct {
    uint32_t first, second;
    unsigned fit;
} cm_candidates;

#define CM_NO_CANDIDATES ((cm_candidates){CM_NO_COLUMN, CM_NO_COLUMN, 0})

/* A fit of 0 is none. */
void cm_candidates_offer(cm_candidates *best, size_t column, unsigned fit);

/* Among the first `count`. Where names differ only in letter case or blanks, the one that is spelled as asked
 * wins. */
cm_candidates cm_columns_named(const cm_header *header, size_t count, const char *name);

/* The header's names, for a message. Use it within one expression, as cm_show. */
typedef struct {
    char text[1200];
} cm_listing;
cm_listing cm_header_listing(const cm_header *header);
