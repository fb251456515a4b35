/* The markings of a net, numbered as searches meet them, and the moves that are worth trying from each.
 *
 * Numbers depend on earlier searches, so nothing that reaches a result may depend on them. */
#pragma once

#include "model/petri_net.h"

typedef struct {
    uint32_t place, count;
} cm_tokens;

/* The places that hold tokens, ascending. Valid until another marking is added. */
typedef struct {
    const cm_tokens *items;
    size_t count;
} cm_marking;

typedef struct {
    uint32_t transition, marking;
} cm_firing;

/* Valid until the next call of cm_markings_moves. */
typedef struct {
    const cm_firing *items;
    size_t count;
} cm_firings;

/* A goal is a label to fire, or one of these. */
#define CM_GOAL_FINAL (CM_NO_ID - 1) /* the final marking */
#define CM_GOAL_COVER (CM_NO_ID - 2) /* the final marking, with or without further tokens */

typedef enum { CM_ANY_STEP, CM_SILENT_STEPS } cm_means;

typedef struct {
    const cm_net *net;
    size_t memory;            /* a search that needs more fails */
    uint64_t work, most_work; /* see cm_markings_work */
    uint32_t initial, final;
    uint32_t *first_with_label, *next_with_label; /* lists of transitions, ascending */
    cm_dictionary known;
    cm_dictionary questions; /* marking, goal and means of each call of cm_markings_moves */
    size_t *answer_ends;
    cm_firing *answers;
    size_t answer_count, answer_capacity, question_capacity;
    /* Working space. `held` is the tokens of one marking by place, and all 0 between calls. */
    uint32_t *held, *chosen;
    bool *is_chosen;
    uint64_t (*chosen_for)[2], sets_begun; /* by place and side: the last set that took its transitions */
    cm_tokens *draft;
} cm_markings;

/* Free it even on failure. */
bool cm_markings_open(cm_markings *markings, const cm_net *net, size_t memory, cm_error *err);
void cm_markings_free(cm_markings *markings);

/* Bytes of memory in use, and the way to give them back: all but the initial and the final marking go. */
size_t cm_markings_size(const cm_markings *markings);
void cm_markings_forget(cm_markings *markings);

/* Searches count their work in units of about a nanosecond, and fail once all of them together have passed
 * `most_work`. At first that is no bound. What is remembered costs less, so the count depends on their order.
 */
static inline bool cm_markings_work(cm_markings *markings, uint64_t work, cm_error *err)
{
    markings->work += work;
    return markings->work <= markings->most_work || cm_fail(err, "the searches on the model take too long");
}

static inline cm_marking cm_marking_of(const cm_markings *markings, uint32_t id)
{
    cm_text bytes = cm_dictionary_text(&markings->known, id);
    return (cm_marking){(const void *)bytes.bytes, bytes.length / sizeof(cm_tokens)};
}

/* The tokens of `wanted` that `marking` does not have. */
uint64_t cm_marking_lack(cm_marking marking, cm_marking wanted);

/* The same without the places of bookkeeping. */
uint64_t cm_counted_lack(const cm_net *net, cm_marking marking, cm_marking wanted);

/* The tokens that a transition needs and a marking does not have. */
typedef struct {
    uint64_t all, counted; /* the second without the places of bookkeeping */
} cm_missing;

cm_missing cm_markings_missing(const cm_markings *markings, uint32_t marking, uint32_t transition);

/* The marking after a transition, as if missing tokens had been there. CM_NO_ID on failure. */
uint32_t cm_markings_fire(cm_markings *markings, uint32_t marking, uint32_t transition, cm_error *err);

/* Enabled transitions, ascending, such that every run to the goal can be reordered to begin with one of them.
 * A search so need not try every interleaving of concurrent steps. They include those that fire the goal's
 * label. The marking must not be the goal itself. None on failure. */
cm_firings cm_markings_moves(cm_markings *markings, uint32_t marking, uint32_t goal, cm_means means,
                             cm_error *err);
