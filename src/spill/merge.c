#include "spill/merge.h"

#include <stdlib.h>

typedef struct {
    cm_spool_reader reader;
    uint64_t left; /* bytes after `pair` */
    cm_pair pair;
} run;

struct cm_merge {
    run *runs;
    run **heap; /* the runs that have a pair, the least first */
    size_t count, live;
    bool started;
};

static bool advance(run *from, cm_error *err)
{
    if (from->left == 0 || !cm_pair_next(&from->reader, &from->pair, err))
        return false;
    from->left -= cm_pair_size(from->pair);
    return true;
}

static bool precedes(const run *a, const run *b)
{
    return cm_text_compare(a->pair.key, b->pair.key) < 0;
}

static void sift_down(cm_merge *merge, size_t at)
{
    run **heap = merge->heap, *sinking = heap[at];
    for (size_t child; (child = 2 * at + 1) < merge->live; at = child) {
        child += child + 1 < merge->live && precedes(heap[child + 1], heap[child]);
        if (!precedes(heap[child], sinking))
            break;
        heap[at] = heap[child];
    }
    heap[at] = sinking;
}

cm_merge *cm_merge_new(const cm_spool *pairs, uint64_t begin, const uint64_t *ends, size_t count,
                       cm_error *err)
{
    cm_merge *merge = cm_allocate(1, sizeof *merge, err);
    if (!merge)
        return NULL;
    merge->runs = cm_allocate(count, sizeof(run), err);
    merge->heap = cm_allocate(count, sizeof(run *), err);
    for (; merge->runs && merge->heap && merge->count < count; begin = ends[merge->count++]) {
        run *next = &merge->runs[merge->count];
        *next = (run){.reader = {.spool = pairs, .offset = begin}, .left = ends[merge->count] - begin};
        if (advance(next, err))
            merge->heap[merge->live++] = next;
    }
    for (size_t at = merge->live / 2; at-- > 0;)
        sift_down(merge, at);
    if (cm_ok(err))
        return merge;
    cm_merge_free(merge);
    return NULL;
}

void cm_merge_free(cm_merge *merge)
{
    if (!merge)
        return;
    for (size_t i = 0; i < merge->count; i++)
        cm_spool_reader_free(&merge->runs[i].reader);
    free(merge->runs);
    free(merge->heap);
    free(merge);
}

bool cm_merge_next(cm_merge *merge, cm_pair *pair, cm_error *err)
{
    if (merge->started && merge->live) {
        if (!advance(merge->heap[0], err))
            merge->heap[0] = merge->heap[--merge->live];
        sift_down(merge, 0);
    }
    merge->started = true;
    if (!merge->live || !cm_ok(err))
        return false;
    *pair = merge->heap[0]->pair;
    return true;
}
