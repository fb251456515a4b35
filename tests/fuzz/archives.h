/* Packs members into a zip archive, so that a fuzzer need not find checksums and offsets. */
#pragma once

#include "files/stream/inflater.h"
#include "reading.h"

typedef struct {
    cm_text name, content;
} test_member;

/* Appends numbers of these widths in bytes, little-endian. */
static inline void append_fields(cm_buffer *out, const char *widths, const uint64_t *values)
{
    for (size_t i = 0; widths[i]; i++)
        require(cm_buffer_append(out, &values[i], (size_t)(widths[i] - '0'), &(cm_error){0}));
}

/* What a member's own header and its entry in the directory share: version, flags, method, time, checksum,
 * sizes, and the lengths of its name and extras. */
static inline void append_description(cm_buffer *out, test_member member)
{
    const size_t size = member.content.length;
    append_fields(out, "222444422",
                  (uint64_t[]){20, 0, 0, 0, cm_crc32(0, member.content.bytes, size), size, size,
                               member.name.length, 0});
}

/* Without compression. Release the result with cm_buffer_free. */
static inline cm_buffer archive_of(const test_member *members, size_t count)
{
    cm_error err = {0};
    cm_buffer file = {0}, directory = {0};
    for (const test_member *member = members; member < members + count; member++) {
        append_fields(&directory, "42", (uint64_t[]){cm_load32("PK\1\2"), 20});
        append_description(&directory, *member);
        append_fields(&directory, "22244", (uint64_t[]){0, 0, 0, 0, file.length});
        cm_buffer_append(&directory, member->name.bytes, member->name.length, &err);

        cm_buffer_append(&file, "PK\3\4", 4, &err);
        append_description(&file, *member);
        cm_buffer_append(&file, member->name.bytes, member->name.length, &err);
        cm_buffer_append(&file, member->content.bytes, member->content.length, &err);
    }
    const uint64_t start = file.length;
    cm_buffer_append(&file, directory.bytes, directory.length, &err);
    append_fields(&file, "42222442",
                  (uint64_t[]){cm_load32("PK\5\6"), 0, 0, count, count, directory.length, start, 0});
    cm_buffer_free(&directory);
    return file;
}
