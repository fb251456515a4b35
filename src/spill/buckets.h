/* Many sequences of bytes that grow side by side within a memory limit. At the limit all of them move to one
 * scratch file, each in one stretch, so that a bucket is read back in a few large pieces. */
#pragma once

#include "base/buffer.h"
#include "spill/scratch.h"

typedef struct cm_buckets cm_buckets;

/* About `in_use` of the `count` buckets will be filled. Release it with cm_buckets_free, which
 * accepts NULL. */
cm_buckets *cm_buckets_new(uint32_t count, uint32_t in_use, cm_scratch *scratch, size_t memory,
                           cm_error *err);
void cm_buckets_free(cm_buckets *buckets);

uint32_t cm_buckets_count(const cm_buckets *buckets);
uint64_t cm_buckets_size(const cm_buckets *buckets, uint32_t bucket);

/* Changes the memory limit, and spills if more than that is held. */
bool cm_buckets_limit(cm_buckets *buckets, size_t memory, cm_error *err);

bool cm_buckets_append(cm_buckets *buckets, uint32_t bucket, cm_text bytes, cm_error *err);

/* The free part of a bucket's last page. Writing at `at` and moving it on, up to `end`, appends to the
 * bucket. */
typedef struct {
    char *at, *end;
} cm_bucket_tail;

/* By bucket, and valid as long as the buckets are. */
cm_bucket_tail *cm_buckets_tails(cm_buckets *buckets);

/* Appends to `out` up to `size` of a bucket's bytes, from `offset` on. */
bool cm_buckets_read(const cm_buckets *buckets, uint32_t bucket, uint64_t offset, size_t size, cm_buffer *out,
                     cm_error *err);

void cm_buckets_empty(cm_buckets *buckets, uint32_t bucket);

/* Takes bytes that belong in a bucket. They are valid during the call only. */
typedef struct {
    bool (*take)(void *context, uint32_t bucket, cm_text bytes, cm_error *err);
    void *context;
} cm_bucket_sink;

/* A sink that appends to the buckets. */
cm_bucket_sink cm_buckets_sink(cm_buckets *buckets);
