/* A list of inputs while it is being made: folders and archives are unfolded into it. */
#pragma once

#include "formats/inputs.h"

/* How much of what a job needs the header of a member or a sheet has. */
typedef enum { CM_FITS_NOT, CM_FITS_AS_TABLE, CM_FITS_PARTLY, CM_FITS } cm_fit;

typedef struct {
    bool is_pipe, examined;
    bool is_ruled_out, may_pair; /* see formats/folder/pruning.h */
    cm_fit fit;                  /* of a member */
    uint64_t archive; /* where it, or the outermost archive around it, stood among the files on disk */
} cm_entry_state;

/* Owns its strings and its details. */
typedef struct {
    char *path;
    char *refusal; /* why a member, or a file that may be ruled out, could not be read as a log, or NULL */
    cm_input_facts facts;
    cm_input_details details;
    cm_entry_state state;
} cm_input_entry;

/* Zeroed is empty. */
typedef struct {
    cm_input_entry *items;
    size_t count, capacity;
} cm_entries;

/* Takes over the entry and zeroes it, even if it fails. It does nothing else if `err` is set. */
bool cm_entries_add(cm_entries *entries, cm_input_entry *entry, cm_error *err);
void cm_entries_free(cm_entries *entries);
void cm_entry_free(cm_input_entry *entry);

/* As bytes for another rank, and back. Unpacking appends. */
bool cm_entries_pack(const cm_entries *entries, cm_buffer *packed, cm_error *err);
bool cm_entries_unpack(cm_text packed, cm_entries *entries, cm_error *err);

static inline cm_input cm_entry_input(cm_input_entry *entry)
{
    return (cm_input){.path = entry->path, .facts = entry->facts, .details = &entry->details};
}
