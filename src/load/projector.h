/* Shows the blocks that a log holds as one question would have loaded them: with its columns, and only the
 * parts that it needs, so that its filters copy no more than those. */
#pragma once

#include "formats/columns/catalog.h"
#include "log/block.h"

/* Zeroed can be freed. */
typedef struct cm_projector {
    const cm_schema *held;
    cm_schema *schema; /* the question's. It owns only its array of columns and their names */
    uint32_t *homes;   /* by that schema's column; see cm_catalog */
    uint32_t *slots;   /* by home */
    cm_text *role_values;
    bool repacks; /* the question has other further columns than the log */

    /* For one scan */
    cm_block_sink sink;
    unsigned parts;
    cm_buffer codes, text, spans;
    cm_text *packed; /* by held column: the cells of one event */
} cm_projector;

/* Makes `schema`, which must not move. It has the named columns, and of the further ones those of `kept`, or
 * else all. Release both with cm_projector_free, also after a failure. */
bool cm_projector_init(cm_projector *projector, const cm_schema *held, const cm_catalog *catalog,
                       const cm_words *kept, const cm_projection *projection, cm_schema *schema,
                       cm_error *err);
void cm_projector_free(cm_projector *projector);

/* It takes blocks with ids, cells and positions. `parts` are as in cm_scan. */
cm_block_sink cm_projector_sink(cm_projector *projector, cm_block_sink sink, unsigned parts);
