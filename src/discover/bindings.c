/* Counts bindings by replaying the variants on the graph.
 *
 * An edge is in use between two events when the first is the nearest cause of the second, or the second the
 * nearest effect of the first, and neither activity occurs between them. Both events then have it in their
 * bindings, so what one side promises the other takes. Long-distance edges need not be the nearest. */
#include <stdlib.h>

#include "discover/causal_graph.h"

/* An edge in use on one side of an event. */
typedef struct {
    uint32_t edge;
    size_t next; /* of the same side of the same event, or SIZE_MAX */
} use;

typedef struct {
    uint32_t node;
    size_t first_use[2];
    size_t namesake[2]; /* the nearest event of the same node on each side, or SIZE_MAX */
} event;

typedef struct {
    cm_causal_net *net;
    cm_error *err;
    size_t size;
    uint32_t *edge_plus_one; /* by source and target */
    bool has_long_distance;
    size_t *latest; /* by node, within the variant at hand */
    uint32_t *key;  /* edges, then the side */
    event *events;
    use *uses;
    size_t event_count, event_capacity, use_count, use_capacity, binding_capacity;
} counter;

static bool load_variant(counter *c, const cm_variant *variant)
{
    c->event_count = variant->length + 2;
    c->use_count = 0;
    if (!CM_RESERVE(c->events, c->event_capacity, c->event_count, c->err))
        return false;
    for (size_t i = 0; i < c->event_count; i++) {
        uint32_t node = i == 0                ? cm_causal_start(c->net)
                        : i > variant->length ? cm_causal_end(c->net)
                                              : variant->steps[i - 1];
        size_t before =
            c->latest[node] < i && c->events[c->latest[node]].node == node ? c->latest[node] : SIZE_MAX;
        c->events[i] = (event){node, {SIZE_MAX, SIZE_MAX}, {before, SIZE_MAX}};
        if (before != SIZE_MAX)
            c->events[before].namesake[CM_OUTPUT] = i;
        c->latest[node] = i;
    }
    return true;
}

static void add_use(counter *c, size_t position, cm_side side, uint32_t edge)
{
    if (!CM_RESERVE(c->uses, c->use_capacity, c->use_count + 1, c->err))
        return;
    c->uses[c->use_count] = (use){edge, c->events[position].first_use[side]};
    c->events[position].first_use[side] = c->use_count++;
}

/* Looks from an event to one side, no further than its namesake, which keeps long cases from costing their
 * length squared. */
static void find_partners(counter *c, size_t position, cm_side side)
{
    size_t stop = c->events[position].namesake[side], stride = side == CM_INPUT ? SIZE_MAX : 1;
    bool found = false;
    for (size_t other = position + stride; other < c->event_count; other += stride) {
        size_t cause = CM_MIN(position, other), effect = CM_MAX(position, other);
        uint32_t edge = c->edge_plus_one[c->events[cause].node * c->size + c->events[effect].node] - 1;
        if (edge != CM_NO_ID) {
            bool wanted = c->net->edges[edge].long_distance
                              ? side == CM_INPUT && c->events[cause].namesake[CM_OUTPUT] > effect
                              : !found;
            if (wanted) {
                add_use(c, cause, CM_OUTPUT, edge);
                add_use(c, effect, CM_INPUT, edge);
            }
            found |= !c->net->edges[edge].long_distance;
        }
        if (other == stop || (found && !c->has_long_distance))
            break;
    }
}

/* Adds a number to an ascending list, unless it is there. Returns the new length. */
static size_t insert_once(uint32_t *list, size_t length, uint32_t number)
{
    size_t at = length;
    while (at && list[at - 1] > number)
        at--;
    if (at && list[at - 1] == number)
        return length;
    memmove(list + at + 1, list + at, (length - at) * sizeof *list);
    list[at] = number;
    return length + 1;
}

static void count_binding(counter *c, const event *at, cm_side side, uint64_t cases)
{
    cm_causal_net *net = c->net;
    size_t length = 0;
    for (size_t u = at->first_use[side]; u != SIZE_MAX; u = c->uses[u].next)
        length = insert_once(c->key, length, c->uses[u].edge);
    if (length == 0)
        return;
    c->key[length] = side;
    cm_text key = {(const char *)c->key, (length + 1) * sizeof *c->key};
    uint32_t id = cm_dictionary_add(&net->binding_keys, key, c->err);
    if (id == CM_NO_ID || !CM_RESERVE(net->bindings, c->binding_capacity, id + (size_t)1, c->err))
        return;
    if (id == net->binding_count)
        net->bindings[net->binding_count++] =
            (cm_binding){.node = at->node, .side = side, .edge_count = length};
    net->bindings[id].count += cases;
}

static void count_variant(counter *c, const cm_variant *variant)
{
    if (!load_variant(c, variant))
        return;
    for (size_t i = 0; i < c->event_count; i++) {
        find_partners(c, i, CM_INPUT);
        find_partners(c, i, CM_OUTPUT);
    }
    for (size_t i = 0; i < c->event_count; i++) {
        count_binding(c, &c->events[i], CM_INPUT, variant->cases);
        count_binding(c, &c->events[i], CM_OUTPUT, variant->cases);
    }
}

static int in_net_order(const void *left, const void *right)
{
    const cm_binding *a = left, *b = right;
    if (a->node != b->node || a->side != b->side)
        return a->node != b->node ? CM_COMPARE(a->node, b->node) : CM_COMPARE(a->side, b->side);
    if (a->count != b->count)
        return CM_COMPARE(b->count, a->count);
    for (size_t i = 0; i < a->edge_count && i < b->edge_count; i++)
        if (a->edges[i] != b->edges[i])
            return CM_COMPARE(a->edges[i], b->edges[i]);
    return CM_COMPARE(a->edge_count, b->edge_count);
}

bool cm_count_bindings(const cm_variant_log *log, cm_causal_net *net, cm_error *err)
{
    counter c = {.net = net, .err = err, .size = net->activity_count + 2};
    c.edge_plus_one = cm_allocate(c.size * c.size, sizeof *c.edge_plus_one, err);
    c.latest = cm_allocate(c.size, sizeof *c.latest, err);
    c.key = cm_allocate(c.size + 1, sizeof *c.key, err);
    if (c.edge_plus_one && c.latest && c.key) {
        for (uint32_t e = 0; e < net->edge_count; e++) {
            c.edge_plus_one[net->edges[e].source * c.size + net->edges[e].target] = e + 1;
            c.has_long_distance |= net->edges[e].long_distance;
        }
        for (size_t v = 0; v < log->variant_count && cm_ok(err); v++)
            count_variant(&c, &log->variants[v]);
    }
    free(c.edge_plus_one);
    free(c.latest);
    free(c.key);
    free(c.events);
    free(c.uses);
    for (size_t id = 0; id < net->binding_count; id++)
        net->bindings[id].edges = (const void *)cm_dictionary_text(&net->binding_keys, id).bytes;
    if (net->binding_count)
        qsort(net->bindings, net->binding_count, sizeof *net->bindings, in_net_order);
    return cm_ok(err);
}
