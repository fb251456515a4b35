/* The first byte chooses an option. The rest is any file: its format, dialect and columns are looked for. */
#include "formats/columns/columns.h"
#include "fuzz.h"

static const char *const settings[] = {NULL,          "no-header",       "quote=none",
                                       "delimiter=;", "encoding=utf-16", "encoding=windows-1252",
                                       "no-time",     "case=2"};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    cm_text file = {(const char *)data + 1, size - 1};
    const char *setting = settings[data[0] % CM_COUNT_OF(settings)];
    test_log log;
    cm_columns columns;
    if (log_open(&log, file, OPTIONS(setting))) {
        const cm_header *header = &log.source->header;
        require(cm_columns_resolve(header, header->count, log.options, "log", false, &columns, &log.err) ==
                cm_ok(&log.err));
    }
    require(cm_text_is_utf8(cm_text_of(log.err.message)));
    log_close(&log);
    require_same_reading(file, setting, (reading_plan){.chunk = data[0] / CM_COUNT_OF(settings)});
    return 0;
}
