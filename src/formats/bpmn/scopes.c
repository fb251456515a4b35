#include <stdlib.h>

#include "formats/bpmn/builder.h"

static void add_drains(cm_bpmn_builder *b)
{
    for (uint32_t place = 0; place < b->net->place_count; place++) {
        cm_bpmn_owner owner = b->owners[place];
        if (owner.is_drained && b->places[owner.scope].cancelling != CM_NO_ID)
            cm_bpmn_test(b, cm_bpmn_step(b, place, CM_NO_ID), b->places[owner.scope].cancelling, 1);
    }
    /* The process needs no count of its tokens: a run that leaves one is not complete. */
    if (b->places[0].cancelling != CM_NO_ID)
        cm_bpmn_step(b, b->places[0].cancelling, CM_NO_ID);
}

/* What a transition adds to the tokens in a subprocess. */
typedef struct {
    uint32_t transition, room;
    int64_t tokens;
} change;

static int by_transition_and_room(const void *left, const void *right)
{
    const change *a = left, *b = right;
    return a->transition != b->transition ? CM_COMPARE(a->transition, b->transition)
                                          : CM_COMPARE(a->room, b->room);
}

static size_t list_changes(const cm_bpmn_builder *b, change *changes)
{
    size_t count = 0;
    for (size_t a = 0; a < b->net->arc_count; a++) {
        cm_arc arc = b->net->arcs[a];
        uint32_t scope = b->owners[arc.place].scope;
        if (scope != CM_NO_ID && b->places[scope].room != CM_NO_ID)
            changes[count++] = (change){arc.transition, b->places[scope].room,
                                        arc.side == CM_OUTPUT ? arc.weight : -(int64_t)arc.weight};
    }
    qsort(changes, count, sizeof *changes, by_transition_and_room);
    return count;
}

static void count_room(cm_bpmn_builder *b)
{
    change *changes = cm_allocate(b->net->arc_count, sizeof *changes, b->err);
    size_t count = changes ? list_changes(b, changes) : 0;
    for (size_t i = 0; i < count; i++) {
        change own = changes[i];
        if (i + 1 < count && by_transition_and_room(&own, &changes[i + 1]) == 0)
            changes[i + 1].tokens += own.tokens;
        else if (own.tokens > 0)
            cm_bpmn_take(b, own.transition, own.room, (uint32_t)own.tokens);
        else
            cm_bpmn_give(b, own.transition, own.room, (uint32_t)-own.tokens);
    }
    free(changes);
}

void cm_bpmn_finish_scopes(cm_bpmn_builder *b)
{
    if (cm_ok(b->err))
        add_drains(b);
    if (cm_ok(b->err))
        count_room(b);
}
