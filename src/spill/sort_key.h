/* The parts of a key whose bytes sort as its parts do. Each call returns the byte after what it wrote. */
#pragma once

#include "base/text.h"

static inline char *cm_key_put_number(char *key, uint64_t number)
{
    cm_store_key64(key, number);
    return key + sizeof number;
}

/* A 1 follows each NUL, and two NULs end the text. So it needs room for twice its length, plus two. */
static inline char *cm_key_put_text(char *key, cm_text text)
{
    for (size_t i = 0; i < text.length; i++)
        if ((*key++ = text.bytes[i]) == 0)
            *key++ = 1;
    return mempcpy(key, "\0", 2);
}
