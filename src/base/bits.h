/* Small integer helpers, and unaligned loads and stores. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "records and checkpoints are little-endian");

/* Sums of microseconds: 64 bits overflow at 107 million waits of a day. */
__extension__ typedef unsigned __int128 cm_sum;

#define CM_KIB ((size_t)1 << 10)
#define CM_MIB ((size_t)1 << 20)
#define CM_GIB ((size_t)1 << 30)

#define CM_COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define CM_MIN(a, b) ((a) < (b) ? (a) : (b))
#define CM_MAX(a, b) ((a) > (b) ? (a) : (b))
#define CM_CLAMP(value, low, high) CM_MIN(CM_MAX(value, low), high)
/* -1, 0 or 1, as qsort wants it. */
#define CM_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
/* For the bodies of hot loops, and for templates that their callers' constants specialise. */
#define CM_INLINE static inline __attribute__((always_inline))
#define CM_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define CM_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

static inline uint32_t cm_load32(const void *from)
{
    uint32_t value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline uint64_t cm_load64(const void *from)
{
    uint64_t value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline void cm_store32(void *to, uint32_t value)
{
    memcpy(to, &value, sizeof value);
}

static inline void cm_store64(void *to, uint64_t value)
{
    memcpy(to, &value, sizeof value);
}

/* For qsort on uint32_t. */
static inline int cm_compare_ids(const void *a, const void *b)
{
    return CM_COMPARE(cm_load32(a), cm_load32(b));
}

/* The place need not exist. */
CM_INLINE void cm_prefetch_at(const void *base, size_t offset)
{
    __builtin_prefetch((const void *)((uintptr_t)base + offset));
}

/* Big-endian numbers sort bytewise, which is how keys are compared. */
static inline void cm_store_key64(void *to, uint64_t value)
{
    cm_store64(to, __builtin_bswap64(value));
}

static inline uint64_t cm_load_key64(const void *from)
{
    return __builtin_bswap64(cm_load64(from));
}

/* Maps signed numbers to unsigned ones in the same order. */
static inline uint64_t cm_unsigned_order(int64_t value)
{
    return (uint64_t)value ^ (UINT64_C(1) << 63);
}

static inline size_t cm_power_of_two_at_least(size_t value)
{
    return value <= 1 ? 1 : (size_t)1 << (64 - __builtin_clzll(value - 1));
}
