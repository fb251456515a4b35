#include "formats/columns/header.h"

#include <stdio.h>
#include <stdlib.h>

bool cm_header_add(cm_header *header, cm_text name, cm_error *err)
{
    if (!CM_RESERVE(header->names, header->capacity, header->count + 1, err))
        return false;
    header->names[header->count] = (cm_buffer){0};
    return cm_buffer_append(&header->names[header->count++], name.bytes, name.length, err);
}

void cm_header_free(cm_header *header)
{
    for (size_t column = 0; column < header->count; column++)
        cm_buffer_free(&header->names[column]);
    free(header->names);
    *header = (cm_header){0};
}

static bool has_name(const cm_header *header, cm_text name)
{
    for (size_t column = 0; column < header->count; column++)
        if (cm_text_same_name(cm_header_name(header, column), name))
            return true;
    return false;
}

bool cm_header_widen(const cm_header *own, const cm_added_columns *added, cm_header *widened, cm_error *err)
{
    widened->key_count = own->key_count;
    for (size_t column = 0; column < own->count && cm_ok(err); column++)
        cm_header_add(widened, cm_header_name(own, column), err);
    for (size_t column = 0; column < added->names.count && cm_ok(err); column++) {
        bool taken = has_name(widened, cm_header_name(&added->names, column));
        cm_header_add(widened, cm_header_name(taken ? &added->full_names : &added->names, column), err);
    }
    return cm_ok(err);
}

bool cm_header_number(cm_header *header, size_t count, cm_error *err)
{
    for (size_t column = 1; column <= count; column++) {
        char name[24];
        snprintf(name, sizeof name, "%zu", column);
        if (!cm_header_add(header, cm_text_of(name), err))
            return false;
    }
    return true;
}
