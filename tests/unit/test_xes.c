#include "support.h"

#include <stdlib.h>
#include <unistd.h>

#include "formats/xes/reader.h"
#include "reading.h"

#define NAME(value) "<string key=\"concept:name\" value=\"" value "\"/>"
#define TIME "<date key=\"time:timestamp\" value=\"t\"/>"
#define EVENT(name) "<event>" NAME(name) TIME "</event>"
#define TRACE(name, events) "<trace>" NAME(name) events "</trace>"

/* Leaves the case, the activity and the time. */
#define FIRST_THREE (~UINT64_C(7))

static void assert_reads(const char *text, const char *setting, uint64_t unused, const char *expected)
{
    for (int by_expat = 0; by_expat < 2; by_expat++) {
        char *found =
            transcript_of(cm_text_of(text), OPTIONS(by_expat ? "parser=libcsv" : "parser=auto", setting),
                          (reading_plan){.unused = unused});
        if (expected[strlen(expected) - 1] == '\n')
            assert_string_equal(found, expected);
        else
            assert_contains(found, expected);
        free(found);
    }
}

/* Traces that reach past the search for keys, on one line. Free the result. */
static char *after_many_traces(const char *rest)
{
    return cm_format(&(cm_error){0}, "<log>" TRACE("0", EVENT("a")) "%*s<trace/>\n%s", 300000, "", rest);
}

static void assert_late_fault(const char *rest, const char *setting, const char *expected)
{
    char *text = after_many_traces(rest);
    assert_reads(text, setting, 0, expected);
    free(text);
}

TEST(only_direct_attributes_count)
{
    assert_reads(
        "<?xml version='1.0'?>\n<log xmlns='http://www.xes-standard.org/'>" NAME(
            "log") "<global scope='event'>" NAME("?") "</global>\n<trace>\n"
                                                      "<event><string value='a' key='concept:name'>" NAME(
                                                          "nested") "</string>" TIME
                                                                    "<list key='l'><values>" NAME(
                                                                        "item") "</values></list></event>\r\n"
                                                                                "<event>" TIME
                                                                                "</event>" NAME(
                                                                                    "late") "</"
                                                                                            "trace>\r<"
                                                                                            "trace>" EVENT(
                                                                                                "b") "</"
                                                                                                     "trace><"
                                                                                                     "/log>",
        NULL, FIRST_THREE, "4: late|a|t\n5: late||t\n6: |b|t\n");
}

TEST(values_are_what_xml_says)
{
    assert_reads(
        "<log>" TRACE("&#49;", EVENT("R&amp;D &lt;&quot;é&apos;&gt;") EVENT("a\tb\nc&#10;")) "</log>", NULL,
        FIRST_THREE, "1: 1|R&D <\"é'>|t\n1: 1|a b c\\0a|t\n");
    assert_reads("<?xml version='1.0' encoding='ISO-8859-1'?><log>" TRACE("1", EVENT("\xfc")) "</log>", NULL,
                 FIRST_THREE, "1: 1|ü|t\n");
    assert_reads("<x:log xmlns:x='x'><x:trace><x:event><x:string key='concept:name' value='a'/>"
                 "<x:date key='time:timestamp' value='t'/></x:event></x:trace></x:log>",
                 NULL, FIRST_THREE, "1: |a|t\n");
}

TEST(a_key_that_is_asked_for_is_found_however_late)
{
    char *text = after_many_traces("<trace><string key='region' value='south'/>" EVENT("b") "</trace></log>");
    assert_reads(text, "resource=Region", 0, "1: 0|a|t|||||\n2: |b|t||||south|south\n");
    free(text);
}

TEST(a_log_may_have_no_times_but_not_only_late_ones)
{
    test_log log;
    assert_true(log_open(
        &log, cm_text_of("<log><trace/>" TRACE("1", "<event>" NAME("a") "</event>") "<trace></trace></log>"),
        NULL));
    assert_true(log.source->untimed);
    free(log_read(&log, (reading_plan){.chunk = 5}));
    assert_int_equal(log.empty_traces, 2);
    log_close(&log);
    char *text = cm_format(&(cm_error){0},
                           "<log><trace><event/></trace>%*s\n" TRACE("1", EVENT("a")) "</log>", 9000000, "");
    assert_reads(text, NULL, 0, "fault 2: this event has a time");
    free(text);
}

TEST(faults_name_their_line)
{
    assert_late_fault("<trace>\n" EVENT("a"), NULL, "fault 3: the file is cut off");
    assert_late_fault(TRACE("1", EVENT("a")), NULL, "fault 2: the file is cut off");
    assert_late_fault(TRACE("1", "\n" EVENT("R&D")) "</log>", NULL, "fault 3: broken XML");
    assert_late_fault(TRACE("1", EVENT("Pr\xfc"
                                       "fen")) "</log>",
                      NULL, "--encoding");
    assert_late_fault(TRACE("1", EVENT("caf\xe9")) "</log>", NULL, "--encoding");
    assert_late_fault(EVENT("a") "</log>", NULL, "fault 2: this event is not directly inside");
    assert_late_fault("<trace>\n<trace>", NULL, "fault 3: this trace is not directly inside");
    assert_late_fault("</log>\n<log></log>", NULL, "fault 3: broken XML");
}

TEST(depth_and_length_have_limits)
{
    for (size_t depth = CM_XES_MAX_DEPTH; depth <= CM_XES_MAX_DEPTH + 1; depth++) {
        cm_buffer text = {0};
        cm_buffer_print(&text, &(cm_error){0}, "<log><trace>" EVENT("a"));
        for (size_t i = 0; i < 2 * (depth - 2); i++)
            cm_buffer_print(&text, &(cm_error){0}, "%s", i < depth - 2 ? "<list>" : "</list>");
        cm_buffer_print(&text, &(cm_error){0}, "</trace></log>");
        assert_reads(text.bytes, NULL, FIRST_THREE,
                     depth > CM_XES_MAX_DEPTH ? "deeper than the limit of 1000" : "1: |a|t\n");
        cm_buffer_free(&text);
    }
    char *text = cm_format(&(cm_error){0}, "<log>" TRACE("1", EVENT("%0*d")) "</log>", 2000, 0);
    assert_reads(text, "max-record=1K", 0, "longer than --max-record");
    free(text);
}

TEST(no_entity_is_expanded_or_loaded)
{
    char *path = temporary_file("<!ENTITY e 'loaded'>", 20, ".dtd");
    static const char *const doctypes[][3] = {{"SYSTEM '", "'", "undefined entity"},
                                              {"[<!ENTITY e SYSTEM '", "'>]", "DOCTYPE"},
                                              {"[<!ENTITY e '", "'>]", "DOCTYPE"}};
    for (size_t i = 0; i < CM_COUNT_OF(doctypes); i++) {
        char *text = cm_format(&(cm_error){0}, "<!DOCTYPE log %s%s%s><log>" TRACE("1", EVENT("&e;")) "</log>",
                               doctypes[i][0], path, doctypes[i][1]);
        assert_reads(text, NULL, 0, doctypes[i][2]);
        free(text);
    }
    unlink(path);
    free(path);
}

static const char *const gaps[] = {"",
                                   "",
                                   "\n",
                                   "\r\n\t",
                                   "\r",
                                   "<!-- " TRACE("ghost", EVENT("x")) " -->",
                                   "<![CDATA[<trace>]]>",
                                   "<?note <trace ?>",
                                   "text"};
static const char *const attributes[] = {NAME("a"),
                                         NAME("Prüfung &amp; 検査"),
                                         NAME("&#x41;"),
                                         NAME("two\nlines"),
                                         TIME,
                                         TIME,
                                         "<string value='r > s' key='org:resource' />",
                                         "<string\nkey='org:resource'  value=\"it's\"></string>",
                                         "<int key=\"n\" value=\"1\">" NAME("nested") "</int>",
                                         "<list key=\"l\"><values>" NAME("item") "</values></list>",
                                         "<string key=\"org:resource\"/>",
                                         "<tracer/>"};

static void put_attributes(cm_buffer *text, uint64_t *seed, size_t most)
{
    for (size_t i = random_below(seed, most + 1); i > 0; i--)
        cm_buffer_print(
            text, &(cm_error){0}, "%s%s",
            gaps[random_below(seed, 10) ? random_below(seed, 5) : random_below(seed, CM_COUNT_OF(gaps))],
            RANDOM_OF(seed, attributes));
}

static cm_buffer write_log(uint64_t *seed, size_t traces)
{
    cm_error err = {0};
    cm_buffer text = {0};
    cm_buffer_print(&text, &err, "<?xml version=\"1.0\"?>\n<log>" TRACE("first", EVENT("a")));
    while (traces--) {
        cm_buffer_print(&text, &err, "%s<trace%s>", RANDOM_OF(seed, gaps),
                        random_below(seed, 8) ? "" : " id='1'");
        for (size_t events = random_below(seed, 4); events > 0; events--) {
            put_attributes(&text, seed, 1);
            cm_buffer_print(&text, &err, "<event>");
            put_attributes(&text, seed, 4);
            cm_buffer_print(&text, &err, "</event>");
        }
        cm_buffer_print(&text, &err, "</trace>");
    }
    cm_buffer_print(&text, &err, "</log>%s", gaps[random_below(seed, 6)]);
    return text;
}

static void assert_cuts_agree(uint64_t *seed, size_t traces, size_t step)
{
    cm_buffer text = write_log(seed, traces);
    char *expected =
        transcript_of(cm_buffer_text(&text), OPTIONS("parser=libcsv"), (reading_plan){.offsets = true});
    assert_null(strstr(expected, "fault"));
    test_log log;
    assert_true(log_open(&log, cm_buffer_text(&text), NULL));
    for (size_t cut = 0; cut <= text.length; cut += step) {
        uint64_t chunk = random_below(seed, 4) ? 0 : 50 + random_below(seed, 2000);
        char *found = log_read(&log, (reading_plan){cut, chunk, 0, true});
        assert_string_equal(found, expected);
        free(found);
    }
    log_close(&log);
    free(expected);
    cm_buffer_free(&text);
}

TEST(the_fast_path_at_any_cut_reads_what_expat_does)
{
    uint64_t seed = 1;
    for (size_t round = 0; round < 15; round++)
        assert_cuts_agree(&seed, 4, 1);
    assert_cuts_agree(&seed, 3000, 50021);
}

TEST(a_file_cut_off_anywhere_is_an_error)
{
    cm_buffer text = write_log(&(uint64_t){2}, 3);
    size_t whole = (size_t)(strstr(text.bytes, "</log>") - text.bytes) + strlen("</log>");
    for (size_t length = 1; length < whole; length++) {
        char *found = transcript_of((cm_text){text.bytes, length}, NULL, (reading_plan){0});
        assert_contains(found, "cut off");
        free(found);
    }
    cm_buffer_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_direct_attributes_count),
        cmocka_unit_test(values_are_what_xml_says),
        cmocka_unit_test(a_key_that_is_asked_for_is_found_however_late),
        cmocka_unit_test(a_log_may_have_no_times_but_not_only_late_ones),
        cmocka_unit_test(faults_name_their_line),
        cmocka_unit_test(depth_and_length_have_limits),
        cmocka_unit_test(no_entity_is_expanded_or_loaded),
        cmocka_unit_test(the_fast_path_at_any_cut_reads_what_expat_does),
        cmocka_unit_test(a_file_cut_off_anywhere_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
