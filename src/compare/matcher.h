/* Finds the events that two logs have in common without sorting or sending them: a hash join of their cases.
 *
 * Both logs have the same buckets on the same ranks. A rank puts the old log's cases aside, bucket by bucket,
 * and indexes each bucket when the new log's cases reach it. Whatever is not matched there, be it for lack of
 * a partner or of memory, goes to the ledger, which has the last word. Nothing here is collective. */
#pragma once

#include "base/dictionary.h"
#include "compare/ledger.h"
#include "log/block.h"

/* Set the first five members, and zero the rest. */
typedef struct {
    cm_ledger *ledger;
    const cm_joint_names *activities, *resources; /* needed from the first new case on */
    cm_spool aside;
    size_t memory;     /* for the index */
    bool lists_common; /* common events go to the ledger too */

    uint64_t common; /* events that the ledger has not heard of */
    cm_spool_reader reader;
    struct cm_aside_head {
        uint32_t bucket, id_length, count;
    } ahead;              /* what `reader` has reached, unless its count is 0 */
    uint32_t next_bucket; /* those before it have been indexed */
    cm_dictionary ids;    /* of the index */
    cm_buffer spans, events, given;
} cm_matcher;

/* The `take` of a sink for each log, whose context is the matcher. They need ids. All old cases come first,
 * and on each side buckets must ascend. */
bool cm_matcher_take_old(void *matcher, const cm_block *block, cm_error *err);
bool cm_matcher_take_new(void *matcher, const cm_block *block, cm_error *err);

/* Gives the ledger the old events that are left. */
bool cm_matcher_finish(cm_matcher *matcher, cm_error *err);

void cm_matcher_free(cm_matcher *matcher);
