/* Format 1 has a case's id at its first event, and an empty text at its others. */
#pragma once

#include "formats/event_store/texts.h"

/* Zeroed is ready. Release `id` with cm_buffer_free. */
typedef struct {
    uint64_t next; /* the event after the last read */
    cm_text last;  /* the id of the one before it */
    cm_buffer id;
} cm_repeated_ids;

/* As cm_texts_read, but gives each event its case's id. Nothing else may read the texts. */
bool cm_repeated_ids_read(cm_repeated_ids *ids, cm_texts *texts, uint64_t first, size_t count, cm_text *cells,
                          cm_error *err);
