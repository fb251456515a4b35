/* What the unit tests share: cmocka, and seeded random numbers. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

/* A test's signature, without the state that none of ours uses. */
#define TEST(name) static void name(void **state __attribute__((unused)))

/* Start `seed` at any fixed value. */
uint64_t random_next(uint64_t *seed);

/* In [0, bound). */
size_t random_below(uint64_t *seed, size_t bound);

/* Writes a temporary file whose name ends in `suffix`. Unlink and free the path. */
char *temporary_file(const void *bytes, size_t size, const char *suffix);

#define assert_contains(text, part)                          \
    do {                                                     \
        if (!strstr(text, part))                             \
            fail_msg("\"%s\" is not in \"%s\"", part, text); \
    } while (0)

/* One of an array's items. */
#define RANDOM_OF(seed, array) (array)[random_below(seed, sizeof(array) / sizeof *(array))]
