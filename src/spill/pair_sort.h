/* Sorts pairs in memory, bytewise by key, a prefix first. */
#pragma once

#include "spill/pair.h"

typedef struct {
    uint64_t digits; /* the sort's own: some bytes of the key */
    size_t offset;   /* of the pair */
} cm_pair_entry;

/* Orders `entries`, whose offsets lead into the padded `pairs`. Equal keys come in any order. */
void cm_pair_sort(const char *pairs, cm_pair_entry *entries, size_t count);
