#include "formats/inputs.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "files/stream.h"
#include "files/stream/zstd.h"
#include "formats/csv/code_page.h"
#include "formats/signature.h"
#include "formats/table.h"
#include "options/words.h"

#define START_SIZE 4096

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool add_entry(const char *folder, const char *name, cm_words *paths, cm_error *err)
{
    char *path = cm_format(err, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
    bool ok = path && (is_folder(path) || cm_words_add(paths, path, err));
    free(path);
    return ok;
}

static bool add_folder(const char *folder, cm_words *paths, cm_error *err)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visible, by_name);
    if (count < 0)
        return cm_fail_system(err, "cannot list the folder %s", folder);
    size_t before = paths->count;
    bool ok = true;
    for (int i = 0; i < count; i++) {
        ok = ok && add_entry(folder, entries[i]->d_name, paths, err);
        free(entries[i]);
    }
    free(entries);
    if (ok && paths->count == before)
        return cm_fail(err,
                       "the folder %s is empty of files, so it has no events; hidden files and folders "
                       "within it are not read",
                       folder);
    return ok;
}

bool cm_inputs_list(const cm_words *arguments, cm_words *paths, cm_error *err)
{
    for (size_t i = 0; i < arguments->count; i++) {
        const char *path = arguments->items[i];
        if (!(is_folder(path) ? add_folder(path, paths, err) : cm_words_add(paths, path, err)))
            return false;
    }
    return true;
}

static bool examine_status(const char *path, cm_input_facts *facts, cm_error *err)
{
    struct stat status;
    bool found = stat(path, &status) == 0;
    if (!found && strcmp(path, "-") != 0)
        return cm_fail_system(err, "cannot read %s", path);
    if (found && S_ISDIR(status.st_mode))
        return cm_fail(err, "%s is a folder; give a file here", path);
    if (!found || !S_ISREG(status.st_mode))
        return cm_fail(err,
                       "%s is a pipe or a device, which the ranks cannot share; save its content in a file "
                       "(.gz and .zst are read directly)",
                       path);
    facts->size = (uint64_t)status.st_size;
    facts->modified =
        (int64_t)((uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec);
    return true;
}

bool cm_input_has_changed(const char *path, const cm_input_facts *facts)
{
    cm_input_facts now;
    cm_error gone = {0}; /* which is no matter, once it has been read */
    return examine_status(path, &now, &gone) && (now.size != facts->size || now.modified != facts->modified);
}

static bool examine_packing(int descriptor, const char *path, cm_input_facts *facts, cm_error *err)
{
    char bytes[8];
    cm_text start = {bytes, CM_MIN(sizeof bytes, facts->size)};
    if (!cm_file_read(descriptor, path, bytes, start.length, 0, err))
        return false;
    facts->compression = cm_signature_compression(start);
    facts->sliced = facts->compression == CM_PLAIN;
    facts->decoded_size = facts->sliced ? facts->size : 0;
    cm_zstd_table table = {0};
    if (facts->compression == CM_ZSTD && !cm_zstd_table_read(descriptor, path, facts->size, &table, err))
        return false;
    if (table.starts) {
        facts->sliced = true;
        facts->decoded_size = table.starts[table.frame_count].decoded;
        free(table.starts);
    }
    return true;
}

static bool examine_disk(const char *path, cm_input_facts *facts, cm_error *err)
{
    if (!examine_status(path, facts, err))
        return false;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return cm_fail_system(err, "cannot read %s", path);
    bool ok = examine_packing(descriptor, path, facts, err);
    close(descriptor);
    return ok;
}

typedef struct {
    char bytes[START_SIZE];
    cm_text text;
} file_start;

static bool read_start(const char *path, const cm_input_facts *facts, const char *encoding, file_start *start,
                       cm_error *err)
{
    cm_stream *stream = cm_stream_open(&(cm_input){.path = path, .facts = *facts}, encoding, err);
    start->text = (cm_text){start->bytes, 0};
    bool ok =
        stream && cm_stream_read(stream, 0, start->bytes, sizeof start->bytes, &start->text.length, err);
    cm_stream_close(stream);
    return ok;
}

/* XML names its own encoding. Any other text is UTF-8 unless the user says otherwise. */
static bool find_own_encoding(const char *path, cm_input_facts *facts, file_start *start, cm_error *err)
{
    const char *wide = cm_signature_wide_encoding(start->text);
    if (wide) {
        cm_error undecodable = {0};
        if (!read_start(path, facts, wide, start, &undecodable) || !cm_signature_is_xml(start->text))
            return cm_fail(err, "%s is not UTF-8: it looks like %s; if it is, add --encoding %s", path, wide,
                           wide);
        snprintf(facts->encoding, sizeof facts->encoding, "%s", wide);
        return true;
    }
    cm_text declared = cm_signature_xml_encoding(start->text);
    /* A declaration that can be read bytewise is not in UTF-16, whatever it says. */
    if (declared.length >= 3 && strncasecmp(declared.bytes, "UTF", 3) != 0)
        snprintf(facts->encoding, sizeof facts->encoding, "%.*s", (int)declared.length, declared.bytes);
    return true;
}

static bool decode_start(const char *path, const char *encoding, cm_input_facts *facts, file_start *start,
                         cm_error *err)
{
    if (!cm_encoding_needs_recoding(encoding))
        return find_own_encoding(path, facts, start, err);
    const char *wide = cm_signature_wide_encoding(start->text);
    if (cm_text_starts_with(start->text, CM_UTF8_BOM))
        return cm_fail(err,
                       "%s starts with the byte order mark of UTF-8, so it is not %s; leave out --encoding",
                       path, encoding);
    if (!cm_is_code_page(encoding) && !read_start(path, facts, encoding, start, err))
        return false;
    if (wide && memchr(start->bytes, 0, CM_MIN(start->text.length, 8)))
        return cm_fail(err, "%s is not %s: it looks like %s; try --encoding %s", path, encoding, wide, wide);
    return true;
}

static bool examine_as_format(const char *path, const cm_options *options, cm_input_facts *facts,
                              cm_error *err)
{
    cm_input input = {.path = path, .facts = *facts};
    const cm_format_row *format = cm_format_of(&input);
    bool fine = !format->examine || format->examine(&input, options, err);
    *facts = input.facts;
    return fine;
}

static bool examine_text(const char *path, const cm_options *options, cm_input_facts *facts,
                         file_start *start, cm_error *err)
{
    if (!decode_start(path, options->encoding, facts, start, err) ||
        !cm_signature_check_text(start->text, path, err))
        return false;
    facts->format = cm_format_recognise(start->text, false);
    if (!examine_as_format(path, options, facts, err))
        return false;
    if ((facts->encoding[0] || cm_encoding_needs_recoding(options->encoding)) && !facts->code_page) {
        facts->sliced = false;
        facts->decoded_size = 0;
    }
    return true;
}

bool cm_input_examine(const char *path, const cm_options *options, cm_input_facts *facts, cm_error *err)
{
    memset(facts, 0, sizeof *facts);
    file_start start;
    if (!examine_disk(path, facts, err) || !read_start(path, facts, NULL, &start, err))
        return false;
    if (facts->size == 0)
        return true;
    facts->format = cm_format_recognise(start.text, true);
    const cm_format_row *format = &cm_formats[facts->format];
    if (facts->compression != CM_PLAIN && format->binary)
        return cm_fail(err, "%s is %s that has been compressed; unpack it once", path, format->name);
    if (facts->compression != CM_PLAIN && cm_signature_compression(start.text) != CM_PLAIN)
        return cm_fail(err, "%s is compressed twice; unpack it once", path);
    if (format->binary)
        return examine_as_format(path, options, facts, err);
    return cm_signature_check_bytes(start.text, path, err) && examine_text(path, options, facts, &start, err);
}
