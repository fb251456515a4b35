/* Takes a case's events with their details, and gives them back in an order. A case that fits in memory is
 * sorted there; a larger one goes through scratch. */
#pragma once

#include "log/event.h"
#include "spill/sorter.h"

typedef struct {
    cm_detail detail;
    cm_event event;
} cm_entry;

/* Each starts with the trace and ends with the position. */
typedef enum {
    CM_BY_TIME,     /* start, --order, end */
    CM_BY_INSTANCE, /* activity, instance, and then as by time */
    CM_BY_CONTENT,  /* start, end, activity, resource, transition */
} cm_pile_order;

/* Set the first three members, and zero the rest. */
typedef struct {
    cm_pile_order order;
    cm_scratch *scratch;
    size_t memory;

    cm_entry *entries;
    size_t count, capacity, taken;
    const cm_entry **sorted;
    size_t sorted_capacity;

    cm_sorter *sorter; /* only for a large case */
    cm_buffer key, value;
    cm_entry current;
} cm_pile;

/* Empties the pile. Unless the case is `large`, the texts of its entries must stay valid until it is done. */
bool cm_pile_begin(cm_pile *pile, bool large, cm_error *err);

/* Not after cm_pile_next. */
bool cm_pile_add(cm_pile *pile, const cm_entry *entry, cm_error *err);

/* Of a large case, it is valid until the next call. NULL at the end, and on failure. */
const cm_entry *cm_pile_next(cm_pile *pile, cm_error *err);

void cm_pile_free(cm_pile *pile);

/* The parts of the orders that pairing and deduplicating compare by themselves. */
int cm_entry_compare_instances(const cm_entry *a, const cm_entry *b); /* trace, activity, instance */
int cm_entry_compare_times(const cm_entry *a, const cm_entry *b);     /* all of CM_BY_TIME */
int cm_entry_compare_contents(const cm_entry *a, const cm_entry *b);  /* CM_BY_CONTENT but for the position */
