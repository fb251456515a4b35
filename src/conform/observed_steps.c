/* Variants in dictionary order walk the tree of their prefixes depth first, so the tree is never built. */
#include "conform/observed_steps.h"

#include <stdlib.h>

#include "base/memory.h"

typedef struct {
    uint64_t cases, next_steps;
} prefix;

typedef struct {
    const cm_variant_log *log;
    const uint32_t *label_of;
} labelled_log;

static size_t shared_length(const uint32_t *label_of, const cm_variant *a, const cm_variant *b)
{
    size_t length = 0;
    while (length < a->length && length < b->length &&
           label_of[a->steps[length]] == label_of[b->steps[length]])
        length++;
    return length;
}

static int by_steps(const void *left, const void *right, void *context)
{
    const labelled_log *all = context;
    const cm_variant *a = &all->log->variants[*(const size_t *)left];
    const cm_variant *b = &all->log->variants[*(const size_t *)right];
    size_t at = shared_length(all->label_of, a, b);
    return at < a->length && at < b->length
               ? CM_COMPARE(all->label_of[a->steps[at]], all->label_of[b->steps[at]])
               : CM_COMPARE(a->length, b->length);
}

/* Closes the open prefixes whose length is in [from, to). */
static cm_sum close_prefixes(prefix *open, size_t from, size_t to)
{
    cm_sum sum = 0;
    for (size_t length = from; length < to; length++) {
        sum += (cm_sum)open[length].cases * open[length].next_steps;
        open[length] = (prefix){0};
    }
    return sum;
}

static cm_sum walk_prefixes(const cm_variant_log *log, const uint32_t *label_of, const size_t *order,
                            const uint64_t *replayed, prefix *open)
{
    cm_sum sum = 0;
    const cm_variant *previous = &(cm_variant){0};
    for (size_t i = 0; i < log->variant_count; i++) {
        const cm_variant *variant = &log->variants[order[i]];
        size_t shared = shared_length(label_of, previous, variant);
        sum += close_prefixes(open, shared + 1, previous->length);
        for (size_t length = 0; length < variant->length; length++) {
            open[length].cases += variant->cases;
            open[length].next_steps += length >= shared && length < replayed[order[i]];
        }
        previous = variant;
    }
    return sum + close_prefixes(open, 0, previous->length);
}

bool cm_count_observed_steps(const cm_variant_log *log, const uint32_t *label_of, const uint64_t *replayed,
                             cm_sum *sum, cm_error *err)
{
    size_t longest = 0;
    for (size_t v = 0; v < log->variant_count; v++)
        longest = CM_MAX(longest, log->variants[v].length);
    size_t *order = cm_allocate(log->variant_count, sizeof *order, err);
    prefix *open = cm_allocate(longest, sizeof *open, err);
    if (order && open) {
        for (size_t v = 0; v < log->variant_count; v++)
            order[v] = v;
        qsort_r(order, log->variant_count, sizeof *order, by_steps, &(labelled_log){log, label_of});
        *sum = walk_prefixes(log, label_of, order, replayed, open);
    }
    free(order);
    free(open);
    return cm_ok(err);
}
