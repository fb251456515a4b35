#include "formats/zip/archive.h"

#include <stdlib.h>
#include <zip.h>

#include "base/number.h"
#include "files/stream.h"

#define MOST_MEMBERS 65536
/* libzip holds the directory in memory, at several times this size. */
#define LARGEST_DIRECTORY (16 * CM_MIB)
/* Logs shrink to a tenth, XES to a fiftieth, and a bomb to a thousandth. */
#define MOST_GROWTH 200
#define FREE_GROWTH (64 * CM_MIB)

struct cm_archive {
    const cm_input *input;
    cm_stream *stream;
    zip_t *zip;

    /* What libzip reads through. */
    uint64_t position, last_read; /* the second is where the latest read began */
    uint64_t read_quota;
    zip_error_t zip_error;
    cm_error fault;
};

static bool fail_too_many(const cm_archive *archive, cm_error *err)
{
    return cm_fail(err, "%s has more members than the limit of %s, or names for them of over %s; unpack it",
                   archive->input->path, cm_show_count(MOST_MEMBERS).text,
                   cm_show_size(LARGEST_DIRECTORY).text);
}

static zip_int64_t read_bytes(cm_archive *archive, void *bytes, size_t size)
{
    size_t got;
    if ((size > archive->read_quota && !fail_too_many(archive, &archive->fault)) ||
        !cm_stream_read(archive->stream, archive->position, bytes, size, &got, &archive->fault)) {
        zip_error_set(&archive->zip_error, ZIP_ER_READ, 0);
        return -1;
    }
    archive->read_quota -= got;
    archive->last_read = archive->position;
    archive->position += got;
    return (zip_int64_t)got;
}

static zip_int64_t seek(cm_archive *archive, void *request, zip_uint64_t length)
{
    zip_int64_t position = zip_source_seek_compute_offset(archive->position, archive->input->facts.size,
                                                          request, length, &archive->zip_error);
    if (position < 0)
        return -1;
    archive->position = (uint64_t)position;
    return 0;
}

static zip_int64_t serve(void *context, void *data, zip_uint64_t length, zip_source_cmd_t command)
{
    cm_archive *archive = context;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    case ZIP_SOURCE_STAT:
        *(zip_stat_t *)data = (zip_stat_t){.valid = ZIP_STAT_SIZE, .size = archive->input->facts.size};
        return sizeof(zip_stat_t);
    case ZIP_SOURCE_READ:
        return read_bytes(archive, data, length);
    case ZIP_SOURCE_SEEK:
        return seek(archive, data, length);
    case ZIP_SOURCE_TELL:
        return (zip_int64_t)archive->position;
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&archive->zip_error, data, length);
    default:
        return 0;
    }
}

static bool fail_damaged(const cm_archive *archive, zip_error_t *cause, cm_error *err)
{
    if (!cm_ok(&archive->fault))
        return cm_fail(err, "%s", archive->fault.message);
    if (zip_error_code_zip(cause) == ZIP_ER_NOZIP)
        return cm_fail(
            err, "%s is cut off or damaged: it has no zip directory at its end; copy or download it again",
            archive->input->path);
    return cm_fail(err, "%s is damaged (%s); copy or download it again", archive->input->path,
                   zip_error_strerror(cause));
}

static bool read_directory(cm_archive *archive, cm_error *err)
{
    zip_error_t cause;
    zip_error_init(&cause);
    archive->read_quota = LARGEST_DIRECTORY;
    zip_source_t *source = zip_source_function_create(serve, archive, &cause);
    archive->zip = source ? zip_open_from_source(source, ZIP_RDONLY, &cause) : NULL;
    archive->read_quota = UINT64_MAX;
    if (!archive->zip) {
        zip_source_free(source);
        fail_damaged(archive, &cause, err);
    }
    zip_error_fini(&cause);
    return archive->zip && (cm_archive_count(archive) <= MOST_MEMBERS || fail_too_many(archive, err));
}

cm_archive *cm_archive_open(const cm_input *input, cm_error *err)
{
    cm_archive *archive = cm_allocate(1, sizeof *archive, err);
    if (!archive)
        return NULL;
    archive->input = input;
    zip_error_init(&archive->zip_error);
    if ((archive->stream = cm_input_stream(input, NULL, err)) && read_directory(archive, err))
        return archive;
    cm_archive_close(archive);
    return NULL;
}

void cm_archive_close(cm_archive *archive)
{
    if (!archive)
        return;
    if (archive->zip)
        zip_discard(archive->zip);
    zip_error_fini(&archive->zip_error);
    cm_stream_close(archive->stream);
    free(archive);
}

size_t cm_archive_count(const cm_archive *archive)
{
    return (size_t)zip_get_num_entries(archive->zip, 0);
}

const char *cm_archive_name(cm_archive *archive, size_t member)
{
    const char *name = zip_get_name(archive->zip, member, ZIP_FL_ENC_GUESS);
    return name ? name : "";
}

size_t cm_archive_find(cm_archive *archive, const char *name)
{
    zip_int64_t member = zip_name_locate(archive->zip, name, ZIP_FL_NOCASE);
    return member < 0 ? CM_NO_MEMBER : (size_t)member;
}

/* libzip does not say where a member's data begins, but that is where it reads the first byte. */
static bool find_data(cm_archive *archive, size_t member, uint64_t *offset, cm_error *err)
{
    zip_file_t *file = zip_fopen_index(archive->zip, member, ZIP_FL_COMPRESSED);
    if (!file)
        return fail_damaged(archive, zip_get_error(archive->zip), err);
    char byte;
    bool found = zip_fread(file, &byte, 1) == 1 || fail_damaged(archive, zip_file_get_error(file), err);
    *offset = archive->last_read;
    zip_fclose(file);
    return found;
}

static bool check_is_readable(const cm_archive *archive, const zip_stat_t *status, cm_error *err)
{
    const char *path = archive->input->path;
    cm_shown name = cm_show(cm_text_of(status->name));
    if (status->encryption_method != ZIP_EM_NONE)
        return cm_fail(err, "%s: its member %s is encrypted; unpack it with the password", path, name.text);
    if (status->comp_method != ZIP_CM_STORE && status->comp_method != ZIP_CM_DEFLATE)
        return cm_fail(
            err, "%s: its member %s is compressed with %s, and only Deflate is read; unpack it with 7z x",
            path, name.text,
            status->comp_method == ZIP_CM_DEFLATE64 ? "Deflate64"
            : status->comp_method == ZIP_CM_BZIP2   ? "bzip2"
            : status->comp_method == ZIP_CM_LZMA    ? "LZMA"
                                                    : "a rare method");
    return true;
}

bool cm_archive_locate(cm_archive *archive, size_t member, cm_input_facts *facts, cm_error *err)
{
    const cm_input_facts *whole = &archive->input->facts;
    zip_stat_t status;
    uint64_t offset = 0;
    if (zip_stat_index(archive->zip, member, 0, &status) != 0)
        return fail_damaged(archive, zip_get_error(archive->zip), err);
    if (!check_is_readable(archive, &status, err) ||
        (status.comp_size && !find_data(archive, member, &offset, err)))
        return false;
    if (status.comp_size > whole->size - offset)
        return cm_fail(err, "%s is damaged (a member runs past its end); copy or download it again",
                       archive->input->path);
    *facts = (cm_input_facts){.size = status.size, .modified = whole->modified, .origin = whole->origin};
    cm_origin *origin = &facts->origin;
    origin->offset += offset;
    origin->packed_size = status.comp_size;
    origin->storage =
        status.comp_method == ZIP_CM_DEFLATE && status.comp_size ? CM_DEFLATED_MEMBER : CM_STORED_MEMBER;
    origin->checksum = status.crc;
    origin->depth++;
    return true;
}

uint64_t cm_archive_allowance(const cm_input *input)
{
    const cm_input_facts *facts = &input->facts;
    return facts->origin.depth ? facts->origin.allowance : FREE_GROWTH + MOST_GROWTH * facts->size;
}

bool cm_archive_check_size(const cm_input *input, cm_sum size, cm_error *err)
{
    return size <= cm_archive_allowance(input) ||
           cm_fail(
               err,
               "%s would unpack to %s, which is past the limit of %d times the size of the file, and looks "
               "like a zip bomb; if it is a log, unpack it or save it as CSV",
               input->path, cm_show_size((uint64_t)CM_MIN(size, UINT64_MAX)).text, MOST_GROWTH);
}
