#include "generate/synthetic.h"

#include <math.h>
#include <stdlib.h>

#include "generate/random.h"
#include "generate/shapes.h"
#include "time/calendar.h"

#define CYCLE 8192
/* A row in random order costs a walk from the start of its case. */
#define LONGEST_CASE 2000
#define MILLISECOND (CM_SECOND / 1000)
#define START_ACTIVITIES 3
#define ODD_STEP_CHANCE 0.01
#define ODD_STEPS 1000
#define HANDOVER_CHANCE 0.6
#define SMALLEST_DEPARTMENT 40
#define QUANTILE_BITS 10
#define QUANTILES (1 << QUANTILE_BITS)

/* Each use of the seed has its own sequence. */
enum { CASES, LENGTHS, SUCCESSORS, DEPARTMENTS, KEYS };

/* Interpolating in a table is several times as fast as log() and pow(). */
typedef struct {
    double at[QUANTILES + 1];
} distribution;

typedef struct {
    cm_process base;
    cm_log_shape shape;
    uint32_t department; /* how many resources share an activity */
    uint64_t keys[KEYS];
    distribution exponential, popularity;
    uint64_t firsts[CYCLE + 1];
} synthetic;

static double draw(const distribution *from, uint32_t bits)
{
    const double *ends = &from->at[bits >> (32 - QUANTILE_BITS)];
    return ends[0] + (ends[1] - ends[0]) * (uint32_t)(bits << QUANTILE_BITS) * 0x1p-32;
}

/* Low numbers are the popular ones. */
static uint32_t pick(const synthetic *self, uint32_t bits, uint32_t count)
{
    return (uint32_t)(draw(&self->popularity, bits) * count);
}

static cm_time lapse(const synthetic *self, uint32_t bits, double mean_ms)
{
    return (cm_time)(draw(&self->exponential, bits) * mean_ms) * MILLISECOND;
}

static bool happens(uint16_t bits, double chance)
{
    return bits < chance * 0x1p16;
}

/* The randomness of one event. */
typedef union {
    uint64_t words[3];
    struct {
        uint32_t wait, work, activity, resource;
        uint16_t tie, odd_step, handover;
    };
} dice;

static dice roll(uint64_t case_key, uint64_t step)
{
    return (dice){{cm_random(case_key, 3 * step), cm_random(case_key, 3 * step + 1),
                   cm_random(case_key, 3 * step + 2)}};
}

static void begin(const cm_process *process, cm_made_event *made, cm_time start)
{
    const synthetic *self = (const synthetic *)process;
    dice rolled = roll(cm_random(self->keys[CASES], made->case_number), 0);
    made->event = (cm_event){start, start + lapse(self, rolled.work, self->shape.mean_work_ms),
                             pick(self, rolled.activity, CM_MIN(START_ACTIVITIES, self->shape.activities)),
                             pick(self, rolled.resource, self->shape.resources)};
}

static cm_event next_event(const synthetic *self, cm_event event, dice rolled)
{
    const cm_log_shape *shape = &self->shape;
    uint32_t branch = happens(rolled.odd_step, ODD_STEP_CHANCE) ? rolled.activity % ODD_STEPS
                                                                : pick(self, rolled.activity, shape->fanout);
    uint32_t activity = cm_random_below(self->keys[SUCCESSORS], (uint64_t)event.activity * ODD_STEPS + branch,
                                        shape->activities);
    uint32_t colleague = cm_random_below(self->keys[DEPARTMENTS], activity, shape->resources) +
                         pick(self, rolled.resource, self->department);
    colleague -= colleague >= shape->resources ? shape->resources : 0;
    cm_time wait = lapse(self, rolled.wait, shape->mean_wait_ms);
    cm_time start = event.end + wait * !happens(rolled.tie, shape->tie_chance);
    return (cm_event){start, start + lapse(self, rolled.work, shape->mean_work_ms), activity,
                      happens(rolled.handover, HANDOVER_CHANCE) ? colleague : event.resource};
}

static void advance(const cm_process *process, cm_made_event *made, uint32_t step)
{
    const synthetic *self = (const synthetic *)process;
    uint64_t case_key = cm_random(self->keys[CASES], made->case_number);
    cm_event event = made->event;
    for (uint32_t at = made->step; at < step; at++)
        event = next_event(self, event, roll(case_key, at + 1));
    made->event = event;
    made->step = step;
}

static bool print(const cm_process *process, const cm_made_event *made, size_t zeros, cm_buffer *to,
                  cm_error *err)
{
    if (!cm_buffer_reserve(to, CM_LONGEST_SYNTHETIC_ROW + zeros, err))
        return false;
    to->length =
        (size_t)(((const synthetic *)process)->shape.print(to->bytes + to->length, made, zeros) - to->bytes);
    return true;
}

static void release(cm_process *process)
{
    free(process);
}

static void tabulate(synthetic *self, double skew)
{
    for (size_t i = 0; i <= QUANTILES; i++) {
        double share = (double)i / (QUANTILES + 0.05); /* short of 1, where the tail would have no end */
        self->exponential.at[i] = -log1p(-share);
        self->popularity.at[i] = pow((double)i / QUANTILES, 1 + 2 * skew);
    }
}

/* Lengths follow a Weibull distribution: all equal without skew, geometric at 1, and heavy-tailed beyond. */
static void choose_lengths(synthetic *self, double skew)
{
    double scale = -1 / log1p(-1 / self->shape.mean_length) / tgamma(1 + skew);
    for (size_t i = 0; i < CYCLE; i++) {
        double share = ((double)cm_random_place(self->keys[LENGTHS], i, CYCLE) + 0.5) / CYCLE;
        double length = ceil(scale * pow(-log(share), skew));
        self->firsts[i + 1] = self->firsts[i] + (uint64_t)CM_CLAMP(length, 1, LONGEST_CASE);
    }
}

cm_process *cm_synthetic_process(const cm_options *options, cm_error *err)
{
    synthetic *self = cm_allocate(1, sizeof *self, err);
    if (!self)
        return NULL;
    cm_log_shape shape = *cm_log_shape_of(options->shape);
    shape.activities = options->activities ? (uint32_t)options->activities : shape.activities;
    shape.resources = options->resources ? (uint32_t)options->resources : shape.resources;
    self->shape = shape;
    self->department =
        CM_MIN(CM_MAX(2 * shape.resources / shape.activities, SMALLEST_DEPARTMENT), shape.resources);
    for (size_t use = 0; use < KEYS; use++)
        self->keys[use] = cm_random(options->seed, use);
    tabulate(self, options->skew);
    choose_lengths(self, options->skew);

    cm_time mean_step = (cm_time)(shape.mean_wait_ms + shape.mean_work_ms) * MILLISECOND;
    self->base = (cm_process){.header = shape.header,
                              .firsts = self->firsts,
                              .cycle = CYCLE,
                              .origin = cm_days_of_date((cm_date){2023, 1, 1}) * CM_DAY,
                              .tick = MILLISECOND,
                              .mean_duration = mean_step * (cm_time)self->firsts[CYCLE] / CYCLE,
                              .longest_duration = mean_step * 2 * LONGEST_CASE,
                              .begin = begin,
                              .advance = advance,
                              .print = print,
                              .free = release};
    return &self->base;
}
