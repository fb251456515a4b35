#include "options/words.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"

bool cm_words_add(cm_words *words, const char *word, cm_error *err)
{
    return cm_words_add_text(words, cm_text_of(word), err);
}

bool cm_words_add_text(cm_words *words, cm_text word, cm_error *err)
{
    /* The capacity is not stored: it is the count rounded up to a power of two. */
    size_t capacity = words->count ? cm_power_of_two_at_least(words->count) : 0;
    if (words->count == capacity && !cm_grow(&words->items, &capacity, 2 * capacity + 1, sizeof(char *), err))
        return false;
    char *copy = cm_format(err, "%.*s", (int)word.length, word.bytes);
    if (copy)
        words->items[words->count++] = copy;
    return copy != NULL;
}

void cm_words_free(cm_words *words)
{
    for (size_t i = 0; i < words->count; i++)
        free(words->items[i]);
    free(words->items);
    *words = (cm_words){0};
}

json_t *cm_words_json(const cm_words *words)
{
    json_t *array = json_array();
    for (size_t i = 0; i < words->count; i++)
        cm_json_append(&array, cm_json_string(words->items[i]));
    return array;
}

bool cm_words_print(cm_words *words, cm_error *err, const char *format, ...)
{
    char *word;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&word, format, arguments);
    va_end(arguments);
    if (length < 0)
        return cm_fail_memory(err);
    const bool added = cm_words_add(words, word, err);
    free(word);
    return added;
}
