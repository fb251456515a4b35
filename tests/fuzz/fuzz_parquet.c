/* A sound Parquet file must give the same rows in one slice as in many. Its seeds come from
 * tests/system/parquet_tables.py. */
#include "fuzz.h"

/* A few bytes can stand for billions of nulls. */
#define MOST_OFFSETS (256 * 1024)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    test_log log;
    if (log_open(&log, (cm_text){(const char *)data, size},
                 OPTIONS("memory=16M", "timezone=Europe/Berlin")) &&
        log.input.facts.format == CM_FORMAT_PARQUET && log.input.facts.decoded_size <= MOST_OFFSETS) {
        reading_plan plan = {.offsets = true};
        for (size_t column = 0; column < CM_MIN(log.source->header.count, 64); column++)
            plan.unused |= (uint64_t)cm_source_holds_lists(log.source, column) << column;
        char *whole = log_read(&log, plan);
        const bool sound = cm_ok(&log.err);
        plan.chunk = 1 + log.input.facts.decoded_size / (2 + size % 7);
        char *sliced = log_read(&log, plan);
        require(!sound || strcmp(whole, sliced) == 0);
        free(whole);
        free(sliced);
    }
    log_close(&log);
    return 0;
}
