#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/clock.h"

#define MAPPINGS_BETWEEN_TRIALS 16

bool cm_fail_memory(cm_error *err)
{
    return cm_fail(err, "out of memory; try a lower --memory, which spills sooner, or more nodes");
}

static void *out_of_memory(cm_error *err)
{
    cm_fail_memory(err);
    return NULL;
}

void *cm_allocate(size_t count, size_t item_size, cm_error *err)
{
    void *items = calloc(CM_MAX(count, 1), item_size);
    return items ? items : out_of_memory(err);
}

char *cm_format(cm_error *err, const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return length >= 0 ? text : out_of_memory(err);
}

bool cm_grow(void *items, size_t *capacity, size_t needed, size_t item_size, cm_error *err)
{
    void *old;
    memcpy(&old, items, sizeof old);
    size_t wanted = CM_MAX(needed, *capacity + *capacity / 2 + 8);
    void *grown = reallocarray(old, wanted, item_size);
    if (!grown)
        return out_of_memory(err);
    memcpy(items, &grown, sizeof grown);
    *capacity = wanted;
    return true;
}

static size_t whole_pages(size_t size)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    return (CM_MAX(size, 1) + page - 1) / page * page;
}

void *cm_map(size_t size, cm_error *err)
{
    size = whole_pages(size);
    size_t slack = size >= CM_HUGE_PAGE ? CM_HUGE_PAGE : 0;
    char *raw = mmap(NULL, size + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (raw == MAP_FAILED)
        return out_of_memory(err);
    if (!slack)
        return raw;
    /* Huge pages need an aligned address, so trim the slack around one. */
    size_t lead = -(uintptr_t)raw % CM_HUGE_PAGE;
    if (lead)
        munmap(raw, lead);
    munmap(raw + lead + size, slack - lead);
    madvise(raw + lead, size, MADV_HUGEPAGE);
    return raw + lead;
}

static void *map_small_pages(size_t size, cm_error *err)
{
    void *memory = mmap(NULL, whole_pages(size), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    return memory == MAP_FAILED ? out_of_memory(err) : memory;
}

static void *map_huge_pages(size_t size, cm_error *err)
{
    void *memory = cm_map(size, err);
#ifdef MADV_POPULATE_WRITE /* since Linux 5.14. Before it, huge pages seem to cost nothing */
    if (memory)
        madvise(memory, size, MADV_POPULATE_WRITE);
#endif
    return memory;
}

void *cm_map_at_once(size_t size, cm_mapping_costs *costs, cm_error *err)
{
    if (size < CM_HUGE_PAGE)
        return map_small_pages(size, err);
    const bool tries_the_dearer = ++costs->mappings % MAPPINGS_BETWEEN_TRIALS == 0;
    const bool is_huge = (costs->huge <= costs->small) != tries_the_dearer;
    const int64_t began = cm_clock_nanoseconds();
    void *memory = is_huge ? map_huge_pages(size, err) : map_small_pages(size, err);
    int64_t *cost = is_huge ? &costs->huge : &costs->small;
    *cost = (*cost + cm_clock_nanoseconds() - began) / 2;
    return memory;
}

void cm_unmap(void *memory, size_t size)
{
    if (memory)
        munmap(memory, whole_pages(size));
}

uint64_t cm_process_memory(const char *label)
{
    uint64_t bytes = 0;
    FILE *status = fopen("/proc/self/status", "re");
    for (char line[256]; status && fgets(line, sizeof line, status);)
        if (strncmp(line, label, strlen(label)) == 0)
            bytes = strtoull(line + strlen(label), NULL, 10) * CM_KIB;
    if (status)
        fclose(status);
    return bytes;
}

/* Not getrusage, which counts the memory of the process that started this one. */
uint64_t cm_peak_memory(void)
{
    return cm_process_memory("VmHWM:");
}
