#include "log/numbering.h"

#include <stdlib.h>

#include "base/memory.h"

static int by_text(const void *a, const void *b, void *texts)
{
    return cm_text_compare(((const cm_text *)texts)[cm_load32(a)], ((const cm_text *)texts)[cm_load32(b)]);
}

static void number_in_order(cm_numbering *numbering, cm_text *texts, uint32_t *order, size_t count)
{
    for (size_t id = 0; id < count; id++)
        order[id] = (uint32_t)id;
    qsort_r(order, count, sizeof *order, by_text, texts);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || !cm_text_equal(texts[order[i]], texts[order[i - 1]]))
            numbering->names[numbering->count++] = texts[order[i]];
        numbering->ids[order[i]] = (uint32_t)numbering->count - 1;
    }
}

bool cm_numbering_init(cm_numbering *numbering, const cm_dictionary *dictionary, cm_renamer renamer,
                       cm_error *err)
{
    size_t count = dictionary->count;
    *numbering = (cm_numbering){.names = cm_allocate(count, sizeof *numbering->names, err),
                                .ids = cm_allocate(count, sizeof *numbering->ids, err)};
    cm_text *texts = cm_allocate(count, sizeof *texts, err);
    uint32_t *order = cm_allocate(count, sizeof *order, err);
    for (size_t id = 0; cm_ok(err) && id < count; id++) {
        cm_text name = cm_dictionary_text(dictionary, id);
        texts[id] = renamer.rename ? renamer.rename(renamer.context, name) : name;
    }
    if (cm_ok(err))
        number_in_order(numbering, texts, order, count);
    free(texts);
    free(order);
    return cm_ok(err);
}

static int compare_texts(const void *a, const void *b)
{
    return cm_text_compare(*(const cm_text *)a, *(const cm_text *)b);
}

uint32_t cm_numbering_find(const cm_numbering *numbering, cm_text name)
{
    const cm_text *found = bsearch(&name, numbering->names, numbering->count, sizeof name, compare_texts);
    return found ? (uint32_t)(found - numbering->names) : CM_NO_ID;
}

void cm_numbering_free(cm_numbering *numbering)
{
    free(numbering->names);
    free(numbering->ids);
    *numbering = (cm_numbering){0};
}
