#include "pairs.h"

#include <stdio.h>

#include "base/hash.h"
#include "support.h"

cm_pair random_pair(uint64_t *seed, pair_room *room)
{
    static const char letters[] = {0, 1, 'a', (char)0xff};
    static const size_t prefixes[] = {0, 0, 0, 7, 8, 16, 300};
    size_t prefix = RANDOM_OF(seed, prefixes), length = prefix + random_below(seed, 12);
    memset(room->key, 'a', sizeof room->key);
    for (size_t i = prefix; i < length; i++)
        room->key[i] = RANDOM_OF(seed, letters);
    cm_store64(room->value, random_next(seed));
    return (cm_pair){{room->key, length}, {room->value, random_below(seed, sizeof room->value + 1)}};
}

void digest_pair(pair_digest *digest, cm_pair pair)
{
    digest->sum += cm_hash_seeded(pair.value, cm_hash(pair.key));
    digest->last.length = pair.key.length;
    memcpy(digest->last.bytes, pair.key.bytes, pair.key.length);
    if (digest->count++ == 0)
        digest->first = digest->last;
}

void digest_next_pair(pair_digest *digest, cm_pair pair)
{
    assert_true(cm_text_compare((cm_text){digest->last.bytes, digest->last.length}, pair.key) <= 0);
    digest_pair(digest, pair);
}

cm_scratch test_scratch(void)
{
    return (cm_scratch){.folder = P_tmpdir};
}
