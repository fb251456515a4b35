/* The first so many events of a process, laid out in time. No call is collective, and all ranks get the same.
 */
#pragma once

#include "generate/process.h"
#include "options/options.h"

typedef struct {
    const cm_process *process; /* borrowed */
    uint64_t events, cases;
    uint64_t arrival_key, order_key;
    double arrival_gap; /* the mean time from one case's start to the next */
    size_t zeros;       /* in front of each case id, to meet a size that whole rows cannot */
} cm_outline;

/* Meets --events or --size. */
bool cm_outline_make(cm_outline *outline, const cm_process *process, const cm_options *options,
                     cm_error *err);

/* A case's first event. No case starts before one with a lower number. */
cm_made_event cm_outline_case(const cm_outline *outline, uint64_t case_number);

/* An event by its place when the log is listed case by case. */
cm_made_event cm_outline_event(const cm_outline *outline, uint64_t index);

/* Moves to the next event of that listing. */
void cm_outline_next(const cm_outline *outline, cm_made_event *made);

static inline bool cm_outline_print(const cm_outline *outline, const cm_made_event *made, cm_buffer *to,
                                    cm_error *err)
{
    return outline->process->print(outline->process, made, outline->zeros, to, err);
}
