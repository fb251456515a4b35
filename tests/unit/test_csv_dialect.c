#include "support.h"

#include <stdlib.h>

#include "formats/signature.h"
#include "reading.h"

/* The dialect, the header and the rows, a line each. */
static char *reading_of(const char *text, const char *const *settings)
{
    test_log log;
    cm_error err = {0};
    cm_buffer out = {0};
    if (log_open(&log, cm_text_of(text), settings)) {
        cm_buffer_print(&out, &err, "%s", log.source->dialect + strlen("CSV, separated by "));
        for (size_t column = 0; column < log.source->header.count; column++) {
            cm_buffer_print(&out, &err, "%s", column ? "|" : "\n");
            append_cell(&out, cm_header_name(&log.source->header, column));
        }
        char *rows = log_read(&log, (reading_plan){0});
        cm_buffer_print(&out, &err, "\n%s", rows);
        free(rows);
    } else {
        cm_buffer_print(&out, &err, "refused: %s", log.err.message);
    }
    log_close(&log);
    return out.bytes;
}

static void assert_reads(const char *text, const char *setting, const char *expected)
{
    char *found = reading_of(text, OPTIONS(setting));
    assert_string_equal(found, expected);
    free(found);
}

static void assert_refused(const char *text, const char *setting, const char *reason)
{
    char *found = reading_of(text, OPTIONS(setting));
    assert_contains(found, "refused: ");
    assert_contains(found, reason);
    free(found);
}

TEST(the_delimiter_is_found)
{
    assert_reads("a;b;c\r\n1;x,y,z,w;2,5\r\n", NULL, "semicolons\na|b|c\n2: 1|x,y,z,w|2,5\n");
    assert_reads("a\tb\tc\r1\t\tx;y\r", NULL, "tabs\na|b|c\n2: 1||x;y\n");
    assert_reads("a|b|c\n1|x|y", NULL, "bars\na|b|c\n2: 1|x|y\n");
    assert_reads("\"a;b;c;d\",e\n\"1;2;3;4\",x\n", NULL, "commas\na;b;c;d|e\n2: 1;2;3;4|x\n");
    assert_reads("Order;Step;Cost, net, EUR;Day\n1;x;2,5;1.2.24\n2;y;3;1.2.24\n", NULL,
                 "semicolons\nOrder|Step|Cost, net, EUR|Day\n2: 1|x|2,5|1.2.24\n3: 2|y|3|1.2.24\n");
    assert_reads("a, b, c\n1, x, y\n", NULL, "commas\na|b|c\n2: 1|x|y\n");
}

TEST(a_named_delimiter_wins)
{
    assert_reads("sep=^\na^b,c\n1^2,3\n", NULL, "\"^\", header on line 2\na|b,c\n3: 1|2,3\n");
    assert_reads(CM_UTF8_BOM "\"sep=;\";;\r\na;b\r\n1;2\r\n", NULL,
                 "semicolons, header on line 2\na|b\n3: 1|2\n");
    assert_reads("sep=;\na;b,c\n1;2,3\n", "delimiter=,", "commas, header on line 2\na;b|c\n3: 1;2|3\n");
}

TEST(titles_are_passed_over)
{
    assert_reads("Export, of; 21 January\nPlant 7,,\n\nA,B,C\n1,x,2024\n", NULL,
                 "commas, header on line 4\nA|B|C\n5: 1|x|2024\n");
    assert_reads("Report;;;\nFrom:;1.1.2024;;\n;;;\nA;B;C;D\n1;x;2024;r\n2;y;2024;s\n", NULL,
                 "semicolons, header on line 4\nA|B|C|D\n5: 1|x|2024|r\n6: 2|y|2024|s\n");
    assert_reads("Orders,all plants,all years,draft\ncase,activity,timestamp\n1,x,2024\n", NULL,
                 "commas, header on line 2\ncase|activity|timestamp\n3: 1|x|2024\n");
    assert_reads("\"A title\nof two lines\"\nA\tB\tC\n1\tx\t2024\n", NULL,
                 "tabs, header on line 3\nA|B|C\n4: 1|x|2024\n");
}

TEST(a_row_is_never_taken_for_a_title_or_the_header)
{
    assert_reads(",A,B\n0,x,2024\n1,y,2024\n", NULL, "commas\n|A|B\n2: 0|x|2024\n3: 1|y|2024\n");
    assert_reads("A,B,C\n1,x,2024,r\n2,y,2024,s\n3,z,2024,t\n", NULL,
                 "commas\nA|B|C\n2 long 4: 1|x|2024\n3 long 4: 2|y|2024\n4 long 4: 3|z|2024\n");
    assert_refused("1,x,2024\ncase,activity,timestamp\n2,y,2024\n", NULL, "line 1: this looks like a row");
}

TEST(the_rules_of_a_printed_list_are_passed_over)
{
    assert_reads("Table: CDHDR\n----------\n|A |B|C   |\n|--------|\n|1 |-|2024|\n----------\n-\n", NULL,
                 "bars, header on line 3\n|A|B|C\n5: |1|-|2024\n7 short 1: -|||\n");
}

TEST(without_a_header_columns_are_numbered)
{
    assert_reads(CM_UTF8_BOM "\n1;x;\n2;y;r\n", "no-header",
                 "semicolons, no header\n1|2|3\n2: 1|x|\n3: 2|y|r\n");
}

TEST(quotes_may_be_plain_text)
{
    assert_reads("a\t\"b\n\"1\t2\"\n", "quote=none", "tabs, no quoting\na|\"b\n2: \"1|2\"\n");
    assert_refused("a,\"b,c\n1,2,3\n", NULL, "line 1: a quote does not close");
}

TEST(a_file_of_blank_rows_has_no_columns)
{
    assert_reads("", NULL, "commas\n");
    assert_reads(CM_UTF8_BOM "\r\n \n", NULL, "commas\n");
    assert_reads(";;\n;;\n", NULL, "semicolons\n");
}

TEST(a_header_must_be_utf8_and_within_the_limits)
{
    assert_refused("Fall;Aktivit\xe4t\n1;x\n", NULL, "--encoding");
    cm_buffer text = {0};
    for (size_t column = 0; column < CM_MAX_COLUMNS; column++)
        cm_buffer_print(&text, &(cm_error){0}, "%sc%zu", column ? "," : "", column);
    char *found = reading_of(text.bytes, NULL);
    assert_contains(found, "|c65535\n");
    free(found);
    assert_refused(text.bytes, "max-record=1K", "line 1: the record is longer than --max-record");
    cm_buffer_print(&text, &(cm_error){0}, ",more\n");
    assert_refused(text.bytes, NULL, "65537 columns are more than the limit");
    cm_buffer_free(&text);
}

TEST(what_is_no_log_is_named)
{
    static const char *const cases[][2] = {
        {"\xd0\xcf\x11\xe0", ".xlsx"},
        {"BZh91AY&SY", "bzip2"},
        {" [{\"case\": 1}]", "JSON"},
        {"{\"ocel:events\": {}}", "OCEL"},
        {"<!DOCTYPE html><html></html>", "web page"},
        {"<?xml version='1.0'?><WorkflowLog/>", "MXML"},
        {"<orders/>", "XML but not XES"},
        {"\xff\xfe"
         "ab",
         "--encoding UTF-16"},
    };
    for (size_t i = 0; i < CM_COUNT_OF(cases); i++)
        assert_refused(cases[i][0], NULL, cases[i][1]);
    assert_reads("[Case],[Step]\n1,x\n", NULL, "commas\n[Case]|[Step]\n2: 1|x\n");
    assert_reads("<Case>,<Step>\n1,x\n", NULL, "commas\n<Case>|<Step>\n2: 1|x\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_delimiter_is_found),
        cmocka_unit_test(a_named_delimiter_wins),
        cmocka_unit_test(titles_are_passed_over),
        cmocka_unit_test(a_row_is_never_taken_for_a_title_or_the_header),
        cmocka_unit_test(the_rules_of_a_printed_list_are_passed_over),
        cmocka_unit_test(without_a_header_columns_are_numbered),
        cmocka_unit_test(quotes_may_be_plain_text),
        cmocka_unit_test(a_file_of_blank_rows_has_no_columns),
        cmocka_unit_test(a_header_must_be_utf8_and_within_the_limits),
        cmocka_unit_test(what_is_no_log_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
