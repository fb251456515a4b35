/* Pages of one size, cut from slabs and reused, since fresh memory costs more than copying it. */
#pragma once

#include "base/memory.h"

typedef struct {
    size_t page_size, slab_size;
    char **slabs;
    size_t slab_count, slab_capacity;
    size_t fresh;   /* bytes at the end of the last slab that were never handed out */
    char *returned; /* a list through the pages' first bytes */
    cm_mapping_costs costs;
} cm_pages;

/* `page_size` is a power of two. `memory` is about how much will be taken. */
cm_pages cm_pages_new(size_t page_size, size_t memory);

static inline size_t cm_pages_held(const cm_pages *pages)
{
    return pages->slab_count * pages->slab_size;
}

/* Whether a page can be taken without holding more than `memory`. One slab is always allowed. */
bool cm_pages_available(const cm_pages *pages, size_t memory);

char *cm_pages_take(cm_pages *pages, cm_error *err);
void cm_pages_return(cm_pages *pages, char *page);

/* Gives all memory back to the system. Pages may be taken again afterwards. */
void cm_pages_release(cm_pages *pages);
