/* Turns one rank's buckets of records into ordered cases, within a memory limit. Nothing here
 * is collective. */
#pragma once

#include "load/cases/grouping.h"
#include "load/cases/refiner.h"
#include "spill/buckets.h"

typedef struct {
    cm_refiner refiner; /* its `counts` say what became of the rows */
    cm_case_sink sink;
    cm_scratch *scratch;
    size_t memory;
    cm_buffer records, laid_out;
    cm_grouping grouping;
} cm_assembler;

/* Release it with cm_assembler_free. */
cm_assembler cm_assembler_new(cm_case_rules rules, cm_case_sink sink, cm_scratch *scratch, size_t memory);
void cm_assembler_free(cm_assembler *assembler);

/* Gives the sink every case of a bucket, which stays as it is. */
bool cm_assemble(cm_assembler *assembler, const cm_buckets *buckets, uint32_t bucket, cm_error *err);

/* The same for a bucket's padded bytes, of which there are at most cm_assembler_most_at_once. */
bool cm_assemble_records(cm_assembler *assembler, cm_text records, cm_error *err);
size_t cm_assembler_most_at_once(const cm_assembler *assembler);
