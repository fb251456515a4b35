#include "spill/pages.h"

#include <stdlib.h>

cm_pages cm_pages_new(size_t page_size, size_t memory)
{
    /* A slab is taken whole, so it must be a small part of the memory. */
    const size_t most = memory >= 16 * CM_HUGE_PAGE ? CM_HUGE_PAGE : 256 * CM_KIB;
    return (cm_pages){.page_size = page_size,
                      .slab_size = CM_CLAMP(cm_power_of_two_at_least(memory / 8), page_size, most)};
}

bool cm_pages_available(const cm_pages *pages, size_t memory)
{
    return pages->returned || pages->fresh || pages->slab_count == 0 ||
           cm_pages_held(pages) + pages->slab_size <= memory;
}

static bool add_slab(cm_pages *pages, cm_error *err)
{
    if (!CM_RESERVE(pages->slabs, pages->slab_capacity, pages->slab_count + 1, err))
        return false;
    char *slab = cm_map_at_once(pages->slab_size, &pages->costs, err);
    if (!slab)
        return false;
    pages->slabs[pages->slab_count++] = slab;
    pages->fresh = pages->slab_size;
    return true;
}

char *cm_pages_take(cm_pages *pages, cm_error *err)
{
    char *page = pages->returned;
    if (page) {
        memcpy(&pages->returned, page, sizeof(char *));
        return page;
    }
    if (!pages->fresh && !add_slab(pages, err))
        return NULL;
    page = pages->slabs[pages->slab_count - 1] + pages->slab_size - pages->fresh;
    pages->fresh -= pages->page_size;
    return page;
}

void cm_pages_return(cm_pages *pages, char *page)
{
    memcpy(page, &pages->returned, sizeof(char *));
    pages->returned = page;
}

void cm_pages_release(cm_pages *pages)
{
    for (size_t i = 0; i < pages->slab_count; i++)
        cm_unmap(pages->slabs[i], pages->slab_size);
    free(pages->slabs);
    *pages = (cm_pages){.page_size = pages->page_size, .slab_size = pages->slab_size};
}
