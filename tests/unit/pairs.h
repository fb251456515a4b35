/* For tests of sorting: awkward keys, and a check that pairs come back complete and in order. */
#pragma once

#include "spill/pair.h"

#define LONGEST_TEST_KEY 320

typedef struct {
    char key[LONGEST_TEST_KEY + CM_PADDING], value[8];
} pair_room;

/* Keys repeat, are prefixes of each other, hold NUL and high bytes, and some share their first 300 bytes. */
cm_pair random_pair(uint64_t *seed, pair_room *room);

/* Zeroed is empty. The sum does not depend on the order. */
typedef struct {
    uint64_t count, sum;
    struct {
        size_t length;
        char bytes[LONGEST_TEST_KEY];
    } first, last;
} pair_digest;

void digest_pair(pair_digest *digest, cm_pair pair);

/* The same, and fails the test if the key is below the last one. */
void digest_next_pair(pair_digest *digest, cm_pair pair);

cm_scratch test_scratch(void);
