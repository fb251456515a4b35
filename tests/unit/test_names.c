/* The cached numbering of names must give what the dictionary alone gives. */
#include <stdio.h>

#include "load/intake/names.h"
#include "support.h"

#define ROOM 200

/* Names of any length up to `longest` that differ in one byte, in front of bytes that are not theirs. */
static cm_text random_name(uint64_t *seed, size_t longest, char room[ROOM])
{
    size_t length = random_below(seed, longest + 1);
    for (size_t i = 0; i < ROOM; i++)
        room[i] = i < length ? '\0' : (char)random_next(seed);
    if (length)
        room[random_below(seed, length)] = (char)random_below(seed, 3);
    return (cm_text){room, length};
}

static void check_batch(cm_names *names, cm_dictionary *plain, uint64_t *seed, size_t longest)
{
    static char rooms[CM_BATCH_ROWS][ROOM];
    cm_text cells[CM_BATCH_ROWS];
    uint32_t ids[CM_BATCH_ROWS];
    cm_error err = {0};
    size_t count = 1 + random_below(seed, CM_BATCH_ROWS);
    for (size_t row = 0; row < count; row++)
        cells[row] = random_name(seed, longest, rooms[row]);
    assert_int_equal(cm_names_number(names, cells, NULL, count, ids, &err), 0);
    for (size_t row = 0; row < count; row++)
        assert_int_equal(ids[row], cm_dictionary_add(plain, cells[row], &err));
}

TEST(names_get_their_dictionary_ids_also_after_some_are_forgotten)
{
    cm_names names = {.most = SIZE_MAX, .most_bytes = SIZE_MAX};
    cm_dictionary plain = {0};
    uint64_t seed = 1;
    for (size_t round = 0; round < 900; round++) {
        check_batch(&names, &plain, &seed, round / 10);
        if (random_below(&seed, 4) == 0) {
            cm_names_forget(&names);
            cm_dictionary_truncate(&plain, names.shared);
        } else if (random_below(&seed, 4) == 0) {
            names.shared = names.dictionary.count;
        }
    }
    assert_true(plain.count > 2000);
    cm_names_free(&names);
    cm_dictionary_free(&plain);
}

TEST(a_name_that_is_not_utf8_is_left_to_the_caller)
{
    static const char latin1[CM_PADDING + 8] = "Pr\xfc"
                                               "fen";
    cm_names names = {.most = SIZE_MAX, .most_bytes = SIZE_MAX};
    cm_error err = {0};
    assert_int_equal(cm_names_number(&names, &(cm_text){latin1, 6}, NULL, 1, &(uint32_t){0}, &err), 1);
    assert_true(cm_ok(&err));
    assert_int_equal(names.dictionary.count, 0);
    cm_names_free(&names);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_get_their_dictionary_ids_also_after_some_are_forgotten),
        cmocka_unit_test(a_name_that_is_not_utf8_is_left_to_the_caller),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
