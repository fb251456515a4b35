/* What the fuzzers share. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "reading.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A log must give the same rows and faults by the library in one slice as by the fast path in many. */
static inline void require_same_reading(cm_text bytes, const char *setting, reading_plan plan)
{
    char *expected =
        transcript_of(bytes, OPTIONS("parser=libcsv", setting), (reading_plan){0, 0, plan.unused, true});
    plan.offsets = true;
    char *found = transcript_of(bytes, OPTIONS(setting), plan);
    if (strcmp(found, expected) != 0)
        fprintf(stderr, "expected:\n%s\nfound:\n%s\n", expected, found);
    require(strcmp(found, expected) == 0);
    free(expected);
    free(found);
}
