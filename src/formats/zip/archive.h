/* The directory of a zip archive, through libzip. Members are read as streams, from where it says they lie.
 */
#pragma once

#include "formats/inputs.h"

typedef struct cm_archive cm_archive;

/* Borrows the input. Release the archive with cm_archive_close, which accepts NULL. */
cm_archive *cm_archive_open(const cm_input *input, cm_error *err);
void cm_archive_close(cm_archive *archive);

size_t cm_archive_count(const cm_archive *archive);

/* In UTF-8, valid while the archive is open. */
const char *cm_archive_name(cm_archive *archive, size_t member);

#define CM_NO_MEMBER SIZE_MAX

/* Ignores letter case. */
size_t cm_archive_find(cm_archive *archive, const char *name);

/* Gives the facts that a member needs to be examined or read as a stream, in the archive's file. */
bool cm_archive_locate(cm_archive *archive, size_t member, cm_input_facts *facts, cm_error *err);

/* The bytes that the members in use may unpack to, together. */
uint64_t cm_archive_allowance(const cm_input *input);

/* Fails if `size` is beyond that. */
bool cm_archive_check_size(const cm_input *input, cm_sum size, cm_error *err);
