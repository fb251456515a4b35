/* The first byte counts pairs of bytes that damage an archive. The rest names one of its members. Whatever is
 * read of a member must be what was packed. */
#include "archives.h"
#include "formats/table.h"
#include "formats/zip/members.h"
#include "fuzz.h"

#define LOG "case,activity,time\n1,a,2024-01-20\n"

static void read_member(cm_input_entry *member, const cm_options *options)
{
    test_log log = {0};
    if (!cm_member_examine(member, options, &log.err) || member->state.fit != CM_FITS)
        return;
    log.input = cm_entry_input(member);
    log.source = cm_source_open(&log.input, options, NULL, &log.err);
    require(log.source != NULL);
    char *rows = log_read(&log, (reading_plan){0});
    require(!cm_ok(&log.err) || cm_text_starts_with(cm_text_of(rows), "2: 1|a|2024-01-20"));
    free(rows);
    cm_source_close(log.source);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const size_t name_start = size ? 1 + 2 * (data[0] % 8) : 1;
    if (size < name_start)
        return 0;
    const test_member packed[] = {{cm_text_of("a=1/log.csv"), cm_text_of(LOG)},
                                  {{(const char *)data + name_start, size - name_start}, cm_text_of(LOG)}};
    cm_buffer file = archive_of(packed, CM_COUNT_OF(packed));
    for (size_t i = 1; i < name_start; i += 2)
        file.bytes[file.length - 1 - data[i] % file.length] = (char)data[i + 1];

    test_log log;
    cm_entries members = {0};
    if (log_examine(&log, cm_buffer_text(&file), NULL) && log.input.facts.format == CM_FORMAT_ZIP &&
        cm_format_of(&log.input)->unfold(&log.input, log.options, &members, &log.err))
        for (size_t i = 0; i < members.count; i++)
            read_member(&members.items[i], log.options);
    cm_entries_free(&members);
    log_close(&log);
    cm_buffer_free(&file);
    return 0;
}
