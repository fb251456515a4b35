#include "read/header.h"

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
