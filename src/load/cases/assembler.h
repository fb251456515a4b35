/* Turns one rank's buckets of records into blocks of ordered cases, within a memory limit. Nothing here is
 * collective. */
#pragma once

#include "load/cases/builder.h"
#include "load/cases/pairing.h"
#include "spill/buckets.h"

/* The buckets [next, end) are left of a list. */
typedef struct {
    const cm_buckets *buckets;
    uint32_t next, end;
} cm_bucket_list;

/* Is told before each bucket or piece of one, and may take others off the end of their list. Zeroed is
 * nobody. */
typedef struct {
    void (*watch)(void *context, cm_bucket_list *left, uint64_t size, cm_error *err);
    void *context;
} cm_assembly_watcher;

typedef struct {
    cm_lifecycle_ledger ledger;
    cm_block_builder builder;
    cm_assembly_watcher watcher;
    cm_scratch *scratch;
    size_t memory;
    cm_grouping grouping;
    cm_pairing pairing;
    cm_buckets *spare_pieces; /* empty, from the last split; or NULL */
} cm_assembler;

/* Release it with cm_assembler_free, also after a failure. */
bool cm_assembler_init(cm_assembler *assembler, cm_block_builder builder, cm_scratch *scratch, size_t memory,
                       cm_error *err);
void cm_assembler_free(cm_assembler *assembler);

/* Gives the builder's sink every case of the buckets, which stay as they are. */
bool cm_assemble(cm_assembler *assembler, const cm_buckets *buckets, cm_error *err);

/* The same for the bytes of one bucket, of which there are at most cm_assembler_most_at_once. */
bool cm_assemble_records(cm_assembler *assembler, cm_text records, cm_error *err);
size_t cm_assembler_most_at_once(const cm_assembler *assembler);
