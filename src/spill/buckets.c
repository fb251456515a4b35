#include "spill/buckets.h"

#include <stdlib.h>

#include "spill/pages.h"

typedef struct {
    uint64_t offset; /* in the scratch file */
    uint64_t end;    /* in the bucket */
} extent;

/* Its older bytes are in extents, and the rest in pages, of which only the last has room. */
typedef struct {
    uint64_t spilled;
    extent *extents;
    size_t extent_count, extent_capacity;
    char **pages;
    size_t page_count, page_capacity;
} chain;

struct cm_buckets {
    chain *chains;
    cm_bucket_tail *tails;
    uint32_t count;
    size_t memory;
    cm_pages pages;
    cm_scratch_file file;
};

cm_buckets *cm_buckets_new(uint32_t count, uint32_t in_use, cm_scratch *scratch, size_t memory, cm_error *err)
{
    cm_buckets *buckets = cm_allocate(1, sizeof *buckets, err);
    chain *chains = cm_allocate(count, sizeof *chains, err);
    cm_bucket_tail *tails = cm_allocate(count, sizeof *tails, err);
    if (!buckets || !chains || !tails) {
        free(buckets);
        free(tails);
        free(chains);
        return NULL;
    }
    /* The half-empty last pages should take a small part of the memory. */
    size_t page_size = cm_power_of_two_at_least(memory / 8 / CM_MAX(in_use, 1));
    *buckets = (cm_buckets){.chains = chains,
                            .tails = tails,
                            .count = count,
                            .memory = memory,
                            .pages = cm_pages_new(CM_CLAMP(page_size, 256, 4 * CM_KIB), memory),
                            .file = {.scratch = scratch}};
    return buckets;
}

void cm_buckets_free(cm_buckets *buckets)
{
    if (!buckets)
        return;
    for (uint32_t bucket = 0; bucket < buckets->count; bucket++) {
        free(buckets->chains[bucket].extents);
        free(buckets->chains[bucket].pages);
    }
    cm_pages_release(&buckets->pages);
    cm_scratch_close(&buckets->file);
    free(buckets->chains);
    free(buckets->tails);
    free(buckets);
}

uint32_t cm_buckets_count(const cm_buckets *buckets)
{
    return buckets->count;
}

uint64_t cm_buckets_size(const cm_buckets *buckets, uint32_t bucket)
{
    const chain *own = &buckets->chains[bucket];
    const cm_bucket_tail tail = buckets->tails[bucket];
    return own->spilled + own->page_count * buckets->pages.page_size - (size_t)(tail.end - tail.at);
}

cm_bucket_tail *cm_buckets_tails(cm_buckets *buckets)
{
    return buckets->tails;
}

static void return_pages(cm_buckets *buckets, uint32_t bucket)
{
    chain *own = &buckets->chains[bucket];
    while (own->page_count)
        cm_pages_return(&buckets->pages, own->pages[--own->page_count]);
    buckets->tails[bucket] = (cm_bucket_tail){0};
}

static bool spill_chain(cm_buckets *buckets, uint32_t bucket, cm_error *err)
{
    chain *own = &buckets->chains[bucket];
    const extent written = {buckets->file.size, cm_buckets_size(buckets, bucket)};
    if (!CM_RESERVE(own->extents, own->extent_capacity, own->extent_count + 1, err) ||
        !cm_scratch_append_pages(&buckets->file, own->pages, buckets->pages.page_size,
                                 written.end - own->spilled, err))
        return false;
    own->extents[own->extent_count++] = written;
    own->spilled = written.end;
    return_pages(buckets, bucket);
    return true;
}

static bool spill(cm_buckets *buckets, cm_error *err)
{
    for (uint32_t bucket = 0; bucket < buckets->count; bucket++)
        if (buckets->chains[bucket].page_count && !spill_chain(buckets, bucket, err))
            return false;
    return true;
}

bool cm_buckets_limit(cm_buckets *buckets, size_t memory, cm_error *err)
{
    buckets->memory = memory;
    if (cm_pages_held(&buckets->pages) <= CM_MAX(memory, buckets->pages.slab_size))
        return true;
    if (!spill(buckets, err))
        return false;
    cm_pages_release(&buckets->pages);
    return true;
}

static bool add_page(cm_buckets *buckets, uint32_t bucket, cm_error *err)
{
    chain *own = &buckets->chains[bucket];
    if (!cm_pages_available(&buckets->pages, buckets->memory) && !spill(buckets, err))
        return false;
    if (!CM_RESERVE(own->pages, own->page_capacity, own->page_count + 1, err))
        return false;
    char *page = cm_pages_take(&buckets->pages, err);
    if (!page)
        return false;
    own->pages[own->page_count++] = page;
    buckets->tails[bucket] = (cm_bucket_tail){page, page + buckets->pages.page_size};
    return true;
}

bool cm_buckets_append(cm_buckets *buckets, uint32_t bucket, cm_text bytes, cm_error *err)
{
    cm_bucket_tail *tail = &buckets->tails[bucket];
    while (bytes.length) {
        if (tail->at == tail->end && !add_page(buckets, bucket, err))
            return false;
        const size_t length = CM_MIN(bytes.length, (size_t)(tail->end - tail->at));
        tail->at = mempcpy(tail->at, bytes.bytes, length);
        bytes = cm_text_after(bytes, length);
    }
    return true;
}

/* The extent that holds a spilled byte. */
static size_t extent_of(const chain *bucket, uint64_t offset)
{
    size_t low = 0;
    for (size_t high = bucket->extent_count - 1; low < high;) {
        size_t middle = (low + high) / 2;
        if (bucket->extents[middle].end > offset)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* Copies what lies in one extent or page, and cuts *length down to that. */
static bool read_piece(const cm_buckets *buckets, const chain *bucket, uint64_t offset, size_t *length,
                       char *to, cm_error *err)
{
    if (offset < bucket->spilled) {
        size_t i = extent_of(bucket, offset);
        uint64_t begin = i ? bucket->extents[i - 1].end : 0;
        *length = CM_MIN(*length, bucket->extents[i].end - offset);
        return cm_scratch_read(&buckets->file, to, *length, bucket->extents[i].offset + offset - begin, err);
    }
    size_t page_size = buckets->pages.page_size, at = offset - bucket->spilled;
    *length = CM_MIN(*length, page_size - at % page_size);
    memcpy(to, bucket->pages[at / page_size] + at % page_size, *length);
    return true;
}

bool cm_buckets_read(const cm_buckets *buckets, uint32_t bucket, uint64_t offset, size_t size, cm_buffer *out,
                     cm_error *err)
{
    const chain *from = &buckets->chains[bucket];
    uint64_t end = offset + CM_MIN(size, cm_buckets_size(buckets, bucket) - offset);
    if (!cm_buffer_reserve(out, end - offset, err))
        return false;
    while (offset < end) {
        size_t length = end - offset;
        if (!read_piece(buckets, from, offset, &length, out->bytes + out->length, err))
            return false;
        out->length += length;
        offset += length;
    }
    return true;
}

void cm_buckets_empty(cm_buckets *buckets, uint32_t bucket)
{
    chain *emptied = &buckets->chains[bucket];
    return_pages(buckets, bucket);
    emptied->spilled = emptied->extent_count = 0;
}

static bool append_block(void *buckets, uint32_t bucket, cm_text bytes, cm_error *err)
{
    return cm_buckets_append(buckets, bucket, bytes, err);
}

cm_bucket_sink cm_buckets_sink(cm_buckets *buckets)
{
    return (cm_bucket_sink){append_block, buckets};
}
