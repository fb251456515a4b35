/* What a generated log is made from: an endless run of cases, each a pure function of its number.
 * The cases' lengths repeat in a cycle, so the case that holds the nth event can be computed. */
#pragma once

#include "base/buffer.h"
#include "log/event.h"

/* An event, and with that a place in a case from which the later events follow. */
typedef struct {
    cm_event event;
    uint64_t case_number;
    uint32_t step, steps; /* its place in the case from 0, and the case's length */
} cm_made_event;

typedef struct cm_process cm_process;

struct cm_process {
    const char *header;
    uint64_t *firsts; /* the events before each case of the cycle, and then those of the whole cycle */
    size_t cycle;     /* in cases */
    cm_time origin;   /* when the first case may start */
    cm_time tick;     /* cases start on whole ticks after that */
    cm_time mean_duration, longest_duration;
    bool keeps_cases_whole;

    /* Fills in the first event of made->case_number. */
    void (*begin)(const cm_process *process, cm_made_event *made, cm_time start);
    /* Moves on to a step that is not earlier. */
    void (*advance)(const cm_process *process, cm_made_event *made, uint32_t step);
    /* Appends a row, with `zeros` more digits in its case id than the id needs. */
    bool (*print)(const cm_process *process, const cm_made_event *made, size_t zeros, cm_buffer *to,
                  cm_error *err);
    void (*free)(cm_process *process);
};

/* Writes a number with leading zeros up to `width`, and returns its end. */
static inline char *cm_put_number(char *to, uint64_t number, size_t width)
{
    size_t digits = 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10)
        digits++;
    digits = CM_MAX(digits, width);
    for (size_t i = digits; i--; number /= 10)
        to[i] = (char)('0' + number % 10);
    return to + digits;
}

static inline char *cm_put_case_id(char *to, const cm_made_event *made, size_t zeros, size_t width)
{
    if (zeros)
        to = cm_put_number(to, 0, zeros);
    return cm_put_number(to, made->case_number + 1, width);
}

static inline char *cm_put_text(char *to, cm_text text)
{
    return mempcpy(to, text.bytes, text.length);
}
