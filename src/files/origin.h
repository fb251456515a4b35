/* Where the bytes of an input lie, and how they are packed. */
#pragma once

#include <stdint.h>

typedef enum { CM_PLAIN, CM_GZIP, CM_ZSTD } cm_compression;
typedef enum { CM_AS_IT_IS, CM_STORED_MEMBER, CM_DEFLATED_MEMBER } cm_storage;

/* Where an input's bytes lie in the file that holds them. Zeroed is a whole file on disk. */
typedef struct {
    uint64_t offset, packed_size;
    uint64_t file_size; /* of that file, when it was examined */
    uint64_t allowance; /* bytes that it may unpack to, if it is a member and an archive itself */
    cm_storage storage;
    uint32_t checksum; /* of a member */
    uint32_t depth;    /* how many archives are around it */
    uint32_t copy;     /* that file's number among the copies in the scratch folder, from 1; or 0 */
} cm_origin;
