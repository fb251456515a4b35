/* Random text goes through each writer, and the format's own parser must read it back. */
#include "support.h"

#include <csv.h>
#include <expat.h>
#include <jansson.h>

#include "base/formula.h"
#include "files/escape.h"
#include "formats/csv/writer.h"

#define ROUNDS 20000

static cm_error err;

static cm_text random_text(uint64_t *seed, cm_buffer *text)
{
    static const char *const pieces[] = {"a",  "1",  ".",  "=",  "+", "-", "@",   "'",     "\"", ",",  " ",
                                         "\t", "\r", "\n", "\\", "&", "<", "]]>", "&amp;", "é",  "検", "😀"};
    text->length = 0;
    for (size_t count = 1 + random_below(seed, 5); count; count--)
        cm_buffer_print(text, &err, "%s", pieces[random_below(seed, CM_COUNT_OF(pieces))]);
    return cm_buffer_text(text);
}

static void keep_field(void *field, size_t length, void *buffer)
{
    cm_buffer_append(buffer, field, length, &err);
}

TEST(a_guarded_field_is_no_formula_and_reads_back)
{
    uint64_t seed = 1, guarded = 0;
    cm_buffer text = {0}, written = {0}, read = {0};
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    for (int i = 0; i < ROUNDS; i++) {
        cm_text original = random_text(&seed, &text);
        written.length = read.length = 0;
        assert_true(cm_csv_append_field(&written, original, CM_GUARD_REVERSIBLY, &guarded, &err));
        assert_int_equal(cm_csv_is_plain(original), written.length == original.length);
        assert_int_equal(csv_parse(&parser, written.bytes, written.length, keep_field, NULL, &read),
                         written.length);
        assert_int_equal(csv_fini(&parser, keep_field, NULL, &read), 0);
        assert_false(cm_is_formula(cm_buffer_text(&read)));
        assert_true(cm_text_equal(cm_without_guard(cm_buffer_text(&read)), original));
    }
    assert_in_range(guarded, 1, ROUNDS - 1);
    csv_free(&parser);
    cm_buffer_free(&text), cm_buffer_free(&written), cm_buffer_free(&read);
}

TEST(numbers_and_single_signs_are_no_formulas)
{
    static const char *const harmless[] = {"-", "=", "-1.5", "+49", "-.5", "-1e-3", "a=b", "'=1"};
    static const char *const formulas[] = {"=1", "@x", "-x", "-1+1", "--1", "-.", "-1e", "\tx", "\rx"};
    for (size_t i = 0; i < CM_COUNT_OF(harmless); i++)
        assert_false(cm_is_formula(cm_text_of(harmless[i])));
    for (size_t i = 0; i < CM_COUNT_OF(formulas); i++)
        assert_true(cm_is_formula(cm_text_of(formulas[i])));
}

static void keep_attribute(void *buffer, const char *name, const char **attributes)
{
    (void)name;
    cm_buffer_print(buffer, &err, "%s", attributes[1]);
}

TEST(xml_and_json_read_back)
{
    uint64_t seed = 2;
    cm_buffer text = {0}, written = {0}, read = {0};
    for (int i = 0; i < ROUNDS; i++) {
        cm_text original = random_text(&seed, &text);
        written.length = read.length = 0;
        assert_true(cm_buffer_print(&written, &err, "<a b='") && cm_escape_xml(&written, original, &err) &&
                    cm_buffer_print(&written, &err, "'/>"));
        XML_Parser parser = XML_ParserCreate(NULL);
        XML_SetUserData(parser, &read);
        XML_SetStartElementHandler(parser, keep_attribute);
        assert_true(XML_Parse(parser, written.bytes, (int)written.length, true));
        XML_ParserFree(parser);
        assert_string_equal(read.bytes, original.bytes);

        written.length = 0;
        assert_true(cm_buffer_print(&written, &err, "\"") && cm_escape_json(&written, original, &err) &&
                    cm_buffer_print(&written, &err, "\""));
        json_t *string = json_loads(written.bytes, JSON_DECODE_ANY, NULL);
        assert_string_equal(json_string_value(string), original.bytes);
        json_decref(string);
    }
    cm_buffer_free(&text), cm_buffer_free(&written), cm_buffer_free(&read);
}

TEST(what_a_language_cannot_hold_is_replaced)
{
    const cm_text text = {"a\0\xff\xef\xbf\xbf", 6};
    cm_buffer out = {0};
    assert_true(cm_escape_xml(&out, text, &err) && cm_escape_dot(&out, text, &err) &&
                cm_escape_json(&out, text, &err));
    assert_true(
        cm_text_equal(cm_buffer_text(&out),
                      cm_text_of("a\uFFFD\uFFFD\uFFFDa\uFFFD\uFFFD\uFFFDa\\u0000\uFFFD\xef\xbf\xbf")));
    cm_buffer_free(&out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_guarded_field_is_no_formula_and_reads_back),
        cmocka_unit_test(numbers_and_single_signs_are_no_formulas),
        cmocka_unit_test(xml_and_json_read_back),
        cmocka_unit_test(what_a_language_cannot_hold_is_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
