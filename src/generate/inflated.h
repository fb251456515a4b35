/* The cases of a real log, again and again under new ids and at other times. Every rank holds all of them. */
#pragma once

#include "exchange/workspace.h"
#include "generate/process.h"
#include "log/block.h"
#include "options/options.h"

/* They may take this part of the budget, since gathering them needs room to copy. */
#define CM_ORIGINALS_PART 4

/* The cases that one rank has been given. Set `memory`, zero the rest, and release `cases` with
 * cm_buffer_free. */
typedef struct {
    size_t memory;
    cm_buffer cases;
    size_t count_at; /* where the last case's number of events is */
    uint64_t size;   /* what the cases take, even if that is more than could be kept */
} cm_originals;

/* The `take` of a cm_block_sink whose context is a cm_originals. */
bool cm_originals_take(void *context, const cm_block *block, cm_error *err);

/* What the events' ids stand for, the same on all ranks. */
typedef struct {
    const cm_text *activities, *resources;
    size_t activity_count, resource_count;
    bool timed;
} cm_original_names;

/* Collective. It takes over the originals' cases, of which there must be some, and copies the names. NULL on
 * failure, maybe of this rank alone. Release it with its own `free`. */
cm_process *cm_inflated_process(const cm_team *team, cm_originals *originals, cm_original_names names,
                                const cm_options *options, cm_error *err);
