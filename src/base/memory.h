/* Allocation that reports its failure. */
#pragma once

#include "base/bits.h"
#include "base/error.h"

/* Fails as all of these do. It is for memory that a library could not get. */
bool cm_fail_memory(cm_error *err);

/* A zeroed array, never NULL on success, even for no items. Release it with free(). */
void *cm_allocate(size_t count, size_t item_size, cm_error *err);

/* A NUL-terminated string, formatted. Release it with free(). */
char *cm_format(cm_error *err, const char *format, ...) CM_PRINTF(2);

/* What CM_RESERVE calls when the array is too small. `items` is the address of the array's pointer. */
bool cm_grow(void *items, size_t *capacity, size_t needed, size_t item_size, cm_error *err);

/* Makes room for `needed` items in a malloc'd (or NULL) array. New items are not zeroed. */
#define CM_RESERVE(items, capacity, needed, err) \
    ((needed) <= (capacity) || cm_grow(&(items), &(capacity), needed, sizeof *(items), err))

#define CM_HUGE_PAGE (2 * CM_MIB)

/* Zeroed memory straight from the system, on huge pages where the size allows. It is for the large arrays of
 * the hot path, whose page faults would cost more than their work. Release it with cm_unmap and its size. */
void *cm_map(size_t size, cm_error *err);

/* What pages of either size have lately cost, in nanoseconds a mapping. Start it zeroed. */
typedef struct {
    int64_t small, huge;
    size_t mappings;
} cm_mapping_costs;

/* Likewise, for one of many equal pieces that will all be filled soon, on the pages that come more quickly.
 * Those are the huge ones, unless a virtual machine has to fetch them back from its host. */
void *cm_map_at_once(size_t size, cm_mapping_costs *costs, cm_error *err);

void cm_unmap(void *memory, size_t size);

/* The most bytes that this process has had in memory at once. */
uint64_t cm_peak_memory(void);

/* A figure of /proc/self/status, such as "VmSize:", in bytes. */
uint64_t cm_process_memory(const char *label);
