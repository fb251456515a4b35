/* JSON Lines has no header, so its keys are surveyed: in all of the file where all columns are wanted, and
 * otherwise in a sample and until those that the job names have turned up. */
#pragma once

#include "base/dictionary.h"
#include "formats/json_lines/lines.h"
#include "formats/json_lines/object.h"

/* Zeroed is empty. */
typedef struct {
    cm_dictionary names; /* in the order of their first appearance */
    cm_buffer kinds;   /* for each, a byte with the bit 1 << cm_json_kind of each kind that it has held, nulls
                          aside */
    uint64_t surveyed; /* the offset up to which no line was left out, or UINT64_MAX for all */
    uint64_t objects, malformed_at_start; /* lines among those */
    bool starts_huge; /* the first of them is past a limit, as a whole document on one line is */
} cm_json_keys;

void cm_json_keys_free(cm_json_keys *keys);

/* Takes the sample. Faults of single lines are left for the reading proper. */
bool cm_json_keys_sample(cm_json_keys *keys, cm_lines *lines, const cm_input_facts *facts,
                         const cm_options *options, cm_error *err);

/* Goes on until each of `wanted` is found, or the file ends. */
bool cm_json_keys_search(cm_json_keys *keys, cm_lines *lines, const cm_words *wanted,
                         const cm_options *options, cm_error *err);

/* As bytes for another rank, and back. */
bool cm_json_keys_pack(const cm_json_keys *keys, cm_buffer *packed, cm_error *err);
bool cm_json_keys_unpack(cm_json_keys *keys, cm_text packed, cm_error *err);

/* A key that has held nothing but objects is no column. */
static inline bool cm_json_key_is_column(const cm_json_keys *keys, size_t key)
{
    return keys->kinds.bytes[key] != 1 << CM_JSON_OBJECT;
}

static inline bool cm_json_key_has_lists(const cm_json_keys *keys, size_t key)
{
    return keys->kinds.bytes[key] & (1 << CM_JSON_LIST | 1 << CM_JSON_OBJECT);
}
