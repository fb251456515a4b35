#include <stdio.h>
#include <stdlib.h>

#include "base/dictionary.h"
#include "support.h"

static cm_text name_of(size_t number, char out[32])
{
    return (cm_text){out, (size_t)snprintf(out, 32, "name %zu", number)};
}

TEST(truncating_forgets_only_the_newest_entries)
{
    cm_error err = {0};
    cm_dictionary dictionary = {0};
    uint64_t seed = 1;
    char name[32];
    for (int round = 0; round < 50; round++) {
        for (size_t id = dictionary.count; id < 3000; id++)
            assert_int_equal(cm_dictionary_add(&dictionary, name_of(id, name), &err), id);
        size_t kept = random_below(&seed, 3000);
        cm_dictionary_truncate(&dictionary, kept);
        for (size_t id = 0; id < 3000; id++)
            assert_int_equal(cm_dictionary_find(&dictionary, name_of(id, name)), id < kept ? id : CM_NO_ID);
    }
    cm_dictionary_free(&dictionary);
}

TEST(equal_hashes_do_not_merge_different_texts)
{
    cm_error err = {0};
    cm_dictionary dictionary = {0};
    assert_int_equal(cm_dictionary_add_hashed(&dictionary, cm_text_of("001"), 7, &err), 0);
    assert_int_equal(cm_dictionary_add_hashed(&dictionary, cm_text_of("1"), 7, &err), 1);
    assert_int_equal(cm_dictionary_add_hashed(&dictionary, cm_text_of("001"), 7, &err), 0);
    cm_dictionary_free(&dictionary);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(truncating_forgets_only_the_newest_entries),
        cmocka_unit_test(equal_hashes_do_not_merge_different_texts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
