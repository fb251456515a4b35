/* Every scanner must read what libcsv reads, wherever the slices are cut. */
#include "support.h"

#include <csv.h>
#include <stdlib.h>

#include "formats/signature.h"
#include "reading.h"

#define COLUMNS 4

static const char *const header[COLUMNS] = {"case", "activity", "timestamp", "note"};
static const char *const line_ends[] = {"\n", "\r\n", "\r"};
static const char *const plain[] = {
    "a",
    "case",
    "2024-01-20 10:00:00",
    "",
    "Prüfung",
    "x y",
    "a value that is longer than any one block of the scanners can hold at once"};
static const char *const quoted[] = {"\"a\"",          "\"\"",     "\"a,b;c\td\"",
                                     "\"5\"\" pipe\"", "\"\"\"\"", "\" a \""};
static const char *const awkward[] = {" a",
                                      "a ",
                                      " ",
                                      "\ta",
                                      "\x01",
                                      "5\" pipe",
                                      "x\"y\"z\"",
                                      " \"a\" ",
                                      "\"a\nb\"",
                                      "\"a\r\n\r\"",
                                      "\"\n1,b,c,d\n\"\"q\"\"\n\"",
                                      "\"a\"b\""};
static const char *const noise[] = {"\"", "\"", "\"\"", ",", ",", ",",  "\n",
                                    "\n", "\r", "\r\n", " ", "a", "bc", CM_UTF8_BOM};

typedef struct {
    uint64_t *seed;
    char delimiter;
    size_t oddity; /* one in this many choices is unusual */
    cm_buffer text;
} author;

static void put(author *a, const char *text)
{
    assert_true(cm_buffer_append(&a->text, text, strlen(text), &(cm_error){0}));
}

static bool strays(author *a)
{
    return random_below(a->seed, a->oddity) == 0;
}

static void put_record(author *a, const char *const *fields, size_t width, const char *line_end)
{
    for (size_t i = 0; i < width; i++) {
        put(a, (char[]){i ? a->delimiter : 0, 0});
        put(a, i >= COLUMNS && !strays(a) ? ""
               : fields                   ? fields[i % COLUMNS]
               : strays(a)                ? RANDOM_OF(a->seed, awkward)
               : random_below(a->seed, 8) ? RANDOM_OF(a->seed, plain)
                                          : RANDOM_OF(a->seed, quoted));
    }
    put(a, line_end);
}

static author write_log(uint64_t *seed, size_t rows)
{
    author a = {seed, ",;\t"[random_below(seed, 3)], (size_t)4 << 3 * random_below(seed, 4), {0}};
    const char *line_end = RANDOM_OF(seed, line_ends), *const blank[COLUMNS] = {"", " ", "\"\"", ""};
    size_t width = COLUMNS + random_below(seed, 5) / 2;
    put_record(&a, header, COLUMNS, line_end);
    for (size_t row = 0; row < rows; row++)
        put_record(&a,
                   !strays(&a)             ? NULL
                   : random_below(seed, 2) ? header
                                           : blank,
                   strays(&a) ? random_below(seed, 8) : width,
                   row + 1 == rows && random_below(seed, 2) ? ""
                   : strays(&a)                             ? RANDOM_OF(seed, line_ends)
                                                            : line_end);
    return a;
}

/* The rows that libcsv alone finds, without their line numbers. */
typedef struct {
    cm_buffer out, record;
    size_t fields, filled, repeated;
} oracle;

static void on_field(void *bytes, size_t length, void *context)
{
    oracle *o = context;
    if (o->fields < COLUMNS) {
        cm_buffer_print(&o->record, &(cm_error){0}, "%s", o->fields ? "|" : ": ");
        append_cell(&o->record, (cm_text){bytes, length});
        o->repeated += cm_text_equal((cm_text){bytes, length}, cm_text_of(header[o->fields]));
    }
    o->fields++;
    o->filled += length > 0;
}

static void on_record(int terminator, void *context)
{
    (void)terminator;
    oracle *o = context;
    while (o->fields < COLUMNS)
        on_field(NULL, 0, o);
    if (o->filled && !(o->repeated == COLUMNS && o->filled == COLUMNS))
        cm_buffer_print(&o->out, &(cm_error){0}, "%.*s\n", (int)o->record.length, o->record.bytes);
    o->record.length = o->fields = o->filled = o->repeated = 0;
}

static void assert_is_what_libcsv_reads(const author *a, const char *transcript)
{
    oracle o = {0};
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)a->delimiter);
    csv_parse(&parser, a->text.bytes, a->text.length, on_field, on_record, &o);
    csv_fini(&parser, on_field, on_record, &o);
    csv_free(&parser);
    cm_buffer_print(&o.out, &(cm_error){0}, "%s", "");
    const char *expected = o.out.bytes;
    for (const char *row = transcript; (row = strchr(row, ':'));) {
        size_t length = strcspn(row, "\n") + 1;
        assert_int_equal(strcspn(expected, "\n") + 1, length);
        assert_memory_equal(row, expected, length);
        row += length;
        expected += length;
    }
    assert_string_equal(expected, "");
    cm_buffer_free(&o.out);
    cm_buffer_free(&o.record);
}

/* Reader 0 is libcsv, and the others are the kernels. */
static bool open_with(test_log *log, size_t reader, const author *a, const char *setting)
{
    unsetenv("CASEMILL_KERNEL");
    if (reader > cm_kernel_best() + 1)
        return false;
    if (reader)
        setenv("CASEMILL_KERNEL", cm_kernel_name((cm_kernel)(reader - 1)), 1);
    char delimiter[] = "delimiter=?";
    delimiter[sizeof delimiter - 2] = a->delimiter;
    log_open(log, cm_buffer_text(&a->text),
             OPTIONS(delimiter, reader ? "parser=auto" : "parser=libcsv", setting));
    assert_string_equal(log->err.message, "");
    return true;
}

/* With one cut at every `step` bytes, and with many cuts. */
static void assert_readers_agree(const author *a, const char *setting, uint64_t unused, size_t step)
{
    test_log log;
    char *expected = NULL;
    for (size_t reader = 0; open_with(&log, reader, a, setting); reader++) {
        for (size_t cut = 0; cut <= a->text.length; cut += step) {
            uint64_t chunk = cut && random_below(a->seed, 8) == 0 ? 1 + random_below(a->seed, cut) : 0;
            char *found = log_read(&log, (reading_plan){cut, chunk, unused, true});
            if (expected)
                assert_string_equal(found, expected);
            free(expected);
            expected = found;
        }
        log_close(&log);
    }
    free(expected);
}

TEST(rows_are_those_of_libcsv)
{
    for (uint64_t seed = 1, round = 0; round < 300; round++) {
        author a = write_log(&seed, 1 + random_below(&seed, 700));
        test_log log;
        for (size_t reader = 0; open_with(&log, reader, &a, NULL); reader++) {
            char *found = log_read(&log, (reading_plan){0});
            assert_string_equal(log.err.message, "");
            assert_is_what_libcsv_reads(&a, found);
            free(found);
            log_close(&log);
        }
        cm_buffer_free(&a.text);
    }
}

TEST(any_cut_gives_the_same_rows)
{
    for (uint64_t seed = 2, round = 0; round < 60; round++) {
        author a = write_log(&seed, 8);
        assert_readers_agree(&a, round % 5 ? NULL : "quote=none", round % 2 ? random_below(&seed, 16) : 0, 1);
        cm_buffer_free(&a.text);
    }
}

TEST(files_of_many_windows_give_the_same_rows)
{
    for (uint64_t seed = 3, round = 0; round < 8; round++) {
        author a = write_log(&seed, 6000);
        assert_readers_agree(&a, NULL, random_below(&seed, 16), 100003);
        cm_buffer_free(&a.text);
    }
}

TEST(noise_gives_the_same_rows_and_faults)
{
    const char *const settings[] = {NULL, NULL, "quote=none"};
    for (uint64_t seed = 4, round = 0; round < 400; round++) {
        author a = {&seed, ',', 1, {0}};
        put_record(&a, header, COLUMNS, "\n");
        for (size_t i = random_below(&seed, 80); i > 0; i--)
            put(&a, RANDOM_OF(&seed, noise));
        assert_readers_agree(&a, RANDOM_OF(&seed, settings), round % 2 ? random_below(&seed, 16) : 0, 1);
        cm_buffer_free(&a.text);
    }
}

TEST(records_around_the_limit_fare_alike)
{
    for (int length = 1020; length < 1029; length++) {
        author a = {&(uint64_t){5}, ',', 1, {0}};
        cm_buffer_print(&a.text, &(cm_error){0}, "case,activity,timestamp\r\n1,a,t\r\n1,b,%0*d\r\n1,c,t\r\n",
                        length - 4, 0);
        assert_readers_agree(&a, "max-record=1K", 0, 97);
        char *found = transcript_of(cm_buffer_text(&a.text), OPTIONS("max-record=1K"), (reading_plan){0});
        assert_contains(found, length <= 1024 ? "4: 1|c|t\n"
                                              : "2: 1|a|t\nfault 3: the record that starts here is longer");
        free(found);
        cm_buffer_free(&a.text);
    }
}

TEST(simple_records_take_the_scanner_and_need_no_second_reading)
{
    author a = {&(uint64_t){6}, ',', SIZE_MAX, {0}};
    put_record(&a, header, COLUMNS, "\r\n");
    for (size_t row = 0; row < 5000; row++)
        put_record(&a, NULL, COLUMNS, "\r\n");
    test_log log;
    for (size_t reader = 1; open_with(&log, reader, &a, NULL); reader++) {
        free(log_read(&log, (reading_plan){.chunk = 1021}));
        assert_int_equal(log.vector_rows, 5000);
        assert_int_equal(log.wrong_guesses, 0);
        log_close(&log);
    }
    cm_buffer_free(&a.text);
}

TEST(odd_records_get_their_lines_shapes_and_faults)
{
    static const char *const cases[][2] = {
        {"1,\"a\r\nb\",t\n\n,,\rCASE,Activity,timestamp\n2,b,t", "2: 1|a\\0d\\0ab|t\n7: 2|b|t\n"},
        {CM_UTF8_BOM "\"case\",activity,timestamp\n1,a,t\n", "3: 1|a|t\n"},
        {"1,a\n1,a,t,,\n1,a,t,,x\n", "2 short 2: 1|a|\n3: 1|a|t\n4 long 5: 1|a|t\n"},
        {"1,a,t\n1,b,\"t\n1,c,t\n", "2: 1|a|t\nfault 3: a quote in the record that starts here never closes"},
        {"1,a,\"x\" y\n1,b,\"z\"\n", "fault 2: a field that starts here has a stray quote"},
    };
    for (size_t i = 0; i < CM_COUNT_OF(cases); i++) {
        char *text = cm_format(&(cm_error){0}, "case,activity,timestamp\n%s", cases[i][0]);
        char *found = transcript_of(cm_text_of(text), NULL, (reading_plan){0});
        if (strstr(cases[i][1], "fault"))
            assert_contains(found, cases[i][1]);
        else
            assert_string_equal(found, cases[i][1]);
        free(found);
        free(text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_are_those_of_libcsv),
        cmocka_unit_test(any_cut_gives_the_same_rows),
        cmocka_unit_test(files_of_many_windows_give_the_same_rows),
        cmocka_unit_test(noise_gives_the_same_rows_and_faults),
        cmocka_unit_test(records_around_the_limit_fare_alike),
        cmocka_unit_test(simple_records_take_the_scanner_and_need_no_second_reading),
        cmocka_unit_test(odd_records_get_their_lines_shapes_and_faults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
