/* Copies in the scratch folder, of what cannot be read where it is: pipes, and members of archives that are
 * read out of order. Rank 0 has the bytes. Each host gets one copy, which its ranks share. A copy has no
 * name, so that it vanishes however the job ends. */
#pragma once

#include "exchange/team.h"
#include "formats/entries.h"

/* Zeroed has none. */
typedef struct {
    int *descriptors;
    size_t count, capacity;
    uint64_t last_size;
    bool writes_last; /* this rank is the one on its host that fills it */
} cm_copies;

/* Rank 0's source of bytes. *got is less than `size` only at the end. */
typedef struct {
    bool (*read)(void *context, char *bytes, size_t size, size_t *got, cm_error *err);
    void *context;
} cm_byte_source;

/* Collective. Copies the bytes, and makes the entry stand for the copy, yet to be examined. Copies share a
 * file, since descriptors are few, unless one is to be `at_start` of its own. */
bool cm_copies_add(cm_copies *copies, const cm_team *team, const char *folder, cm_byte_source source,
                   bool at_start, cm_input_entry *entry, cm_error *err);

/* Sets the file of an entry that lies in a copy, which each rank opens under a name of its own. */
bool cm_copies_resolve(const cm_copies *copies, cm_input_entry *entry, cm_error *err);

void cm_copies_free(cm_copies *copies);
