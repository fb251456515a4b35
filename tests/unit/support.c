#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* SplitMix64 */
uint64_t random_next(uint64_t *seed)
{
    uint64_t z = *seed += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

size_t random_below(uint64_t *seed, size_t bound)
{
    return random_next(seed) % bound;
}

char *temporary_file(const void *bytes, size_t size, const char *suffix)
{
    char *path = NULL;
    assert_true(asprintf(&path, P_tmpdir "/casemill-test-XXXXXX%s", suffix) > 0);
    int descriptor = mkstemps(path, (int)strlen(suffix));
    assert_true(descriptor >= 0);
    assert_int_equal(write(descriptor, bytes, size), size);
    close(descriptor);
    return path;
}
