/* A list of texts in the store: their lengths, and all their bytes in a row. */
#pragma once

#include "base/dictionary.h"
#include "formats/event_store/lengths.h"

/* Zeroed is closed. */
typedef struct {
    cm_lengths lengths;
    cm_array bytes;
    cm_buffer read;
} cm_texts;

/* Close it also after a failure. */
bool cm_texts_open(cm_texts *texts, cm_array_file *file, const char *group, cm_error *err);
void cm_texts_close(cm_texts *texts);

static inline uint64_t cm_texts_count(const cm_texts *texts)
{
    return texts->lengths.items.count;
}

/* Reads up to CM_STORE_BATCH, which are padded, and valid until the next call. It is quickest in order. */
bool cm_texts_read(cm_texts *texts, uint64_t first, size_t count, cm_text *cells, cm_error *err);

/* Adds all to a dictionary, in which each must get its index as its id. */
bool cm_texts_list(cm_texts *texts, cm_dictionary *names, cm_error *err);
