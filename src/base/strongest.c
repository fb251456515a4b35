#include "base/strongest.h"

#include <stdlib.h>

#include <stdbool.h>

static bool weaker(cm_weighted a, cm_weighted b)
{
    return a.weight != b.weight ? a.weight < b.weight : a.key > b.key;
}

static void sink(cm_strongest *strongest, size_t place, cm_weighted item)
{
    cm_weighted *items = strongest->items;
    for (size_t child; (child = 2 * place + 1) < strongest->count; place = child) {
        if (child + 1 < strongest->count && weaker(items[child + 1], items[child]))
            child++;
        if (!weaker(items[child], item))
            break;
        items[place] = items[child];
    }
    items[place] = item;
}

void cm_strongest_admit(cm_strongest *strongest, cm_weighted item)
{
    if (strongest->count == strongest->limit) {
        sink(strongest, 0, item);
    } else {
        strongest->items[strongest->count++] = item;
        if (strongest->count < strongest->limit)
            return;
        for (size_t place = strongest->count / 2; place-- > 0;)
            sink(strongest, place, strongest->items[place]);
    }
    strongest->bar = strongest->items[0].weight;
}

static int by_key(const void *a, const void *b)
{
    return CM_COMPARE(((const cm_weighted *)a)->key, ((const cm_weighted *)b)->key);
}

void cm_strongest_offer_sums(cm_strongest *strongest, cm_weighted *parts, size_t count)
{
    if (count)
        qsort(parts, count, sizeof *parts, by_key);
    for (size_t i = 0; i < count;) {
        cm_weighted sum = {.key = parts[i].key};
        for (; i < count && parts[i].key == sum.key; i++)
            sum.weight += parts[i].weight;
        cm_strongest_offer(strongest, sum.weight, sum.key);
    }
}

void cm_strongest_sort_by_key(cm_strongest *strongest)
{
    qsort(strongest->items, strongest->count, sizeof *strongest->items, by_key);
}
