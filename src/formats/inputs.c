#include "formats/inputs.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "files/stream.h"
#include "files/stream/zstd.h"
#include "formats/csv/code_page.h"
#include "formats/signature.h"
#include "formats/table.h"

#define START_SIZE 4096

static bool examine_status(const char *path, cm_input_facts *facts, cm_error *err)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return cm_fail_system(err, "cannot read %s", path);
    if (S_ISDIR(status.st_mode))
        return cm_fail(err, "%s is a folder; give a file here", path);
    if (!S_ISREG(status.st_mode))
        return cm_fail(err, "%s is %s; save its content in a file (.gz and .zst are read directly)", path,
                       S_ISFIFO(status.st_mode) ? "a pipe, which is read only where it is given as a LOG"
                                                : "a device or a socket");
    facts->size = facts->origin.file_size = (uint64_t)status.st_size;
    facts->modified =
        (int64_t)((uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec);
    return true;
}

bool cm_input_has_changed(const cm_input *input)
{
    cm_input_facts now;
    cm_error gone = {0}; /* which is no matter, once it has been read */
    return !input->facts.origin.copy && examine_status(cm_input_file(input), &now, &gone) &&
           (now.size != input->facts.origin.file_size || now.modified != input->facts.modified);
}

cm_stream *cm_input_stream(const cm_input *input, const char *encoding, cm_error *err)
{
    const cm_input_facts *facts = &input->facts;
    const cm_stream_plan plan = {.path = input->path,
                                 .file = cm_input_file(input),
                                 .size = facts->size,
                                 .origin = facts->origin,
                                 .compression = facts->compression,
                                 .seekable = facts->sliced,
                                 .encoding = encoding,
                                 .memory_limit = facts->memory_limit};
    return cm_stream_open(&plan, err);
}

typedef struct {
    char bytes[START_SIZE];
    cm_text text;
} file_start;

static bool read_start(cm_input *input, const char *encoding, file_start *start, cm_error *err)
{
    cm_stream *stream = cm_input_stream(input, encoding, err);
    start->text = (cm_text){start->bytes, 0};
    bool ok =
        stream && cm_stream_read(stream, 0, start->bytes, sizeof start->bytes, &start->text.length, err);
    if (ok)
        input->facts.memory_held = CM_MAX(input->facts.memory_held, cm_stream_memory(stream));
    cm_stream_close(stream);
    return ok;
}

static bool examine_seek_table(cm_input *input, cm_error *err)
{
    int descriptor = open(cm_input_file(input), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return cm_fail_system(err, "cannot read %s", input->path);
    cm_zstd_table table = {0};
    bool ok = cm_zstd_table_read(descriptor, input->path, input->facts.size, &table, err);
    close(descriptor);
    if (ok && table.starts) {
        input->facts.sliced = true;
        input->facts.decoded_size = table.starts[table.frame_count].decoded;
        free(table.starts);
    }
    return ok;
}

/* Leaves the first bytes in `start`, decompressed. */
static bool examine_packing(cm_input *input, file_start *start, cm_error *err)
{
    cm_input_facts *facts = &input->facts;
    bool is_direct = facts->origin.storage == CM_AS_IT_IS;
    if (!read_start(input, NULL, start, err))
        return false;
    facts->compression = cm_signature_compression(start->text);
    facts->sliced = is_direct && facts->compression == CM_PLAIN;
    facts->decoded_size = facts->sliced ? facts->size : 0;
    if (is_direct && facts->compression == CM_ZSTD && !examine_seek_table(input, err))
        return false;
    return facts->compression == CM_PLAIN || read_start(input, NULL, start, err);
}

/* XML names its own encoding. Any other text is UTF-8 unless the user says otherwise. */
static bool find_own_encoding(cm_input *input, file_start *start, cm_error *err)
{
    cm_input_facts *facts = &input->facts;
    const char *wide = cm_signature_wide_encoding(start->text);
    if (wide) {
        cm_error undecodable = {0};
        if (!read_start(input, wide, start, &undecodable) || !cm_signature_is_xml(start->text))
            return cm_fail(err, "%s is not UTF-8: it looks like %s; if it is, add --encoding %s", input->path,
                           wide, wide);
        snprintf(facts->encoding, sizeof facts->encoding, "%s", wide);
        return true;
    }
    cm_text declared = cm_signature_xml_encoding(start->text);
    /* A declaration that can be read bytewise is not in UTF-16, whatever it says. */
    if (declared.length >= 3 && strncasecmp(declared.bytes, "UTF", 3) != 0)
        snprintf(facts->encoding, sizeof facts->encoding, "%.*s", (int)declared.length, declared.bytes);
    return true;
}

static bool decode_start(cm_input *input, const char *encoding, file_start *start, cm_error *err)
{
    if (!cm_encoding_needs_recoding(encoding))
        return find_own_encoding(input, start, err);
    const char *wide = cm_signature_wide_encoding(start->text);
    if (cm_text_starts_with(start->text, CM_UTF8_BOM))
        return cm_fail(err,
                       "%s starts with the byte order mark of UTF-8, so it is not %s; leave out --encoding",
                       input->path, encoding);
    if (!cm_is_code_page(encoding) && !read_start(input, encoding, start, err))
        return false;
    if (wide && memchr(start->bytes, 0, CM_MIN(start->text.length, 8)))
        return cm_fail(err, "%s is not %s: it looks like %s; try --encoding %s", input->path, encoding, wide,
                       wide);
    return true;
}

static bool examine_as_format(cm_input *input, const cm_options *options, cm_error *err)
{
    const cm_format_row *format = cm_format_of(input);
    return !format->examine || format->examine(input, options, err);
}

static bool examine_text(cm_input *input, const cm_options *options, file_start *start, cm_error *err)
{
    cm_input_facts *facts = &input->facts;
    facts->foreign = !cm_signature_check_bytes(start->text, input->path, err);
    if (facts->foreign || !decode_start(input, options->encoding, start, err))
        return false;
    facts->format = cm_format_recognise(start->text, false);
    facts->foreign = !cm_signature_check_text(start->text, input->path, err);
    if (facts->foreign || !examine_as_format(input, options, err))
        return false;
    if ((facts->encoding[0] || cm_encoding_needs_recoding(options->encoding)) && !facts->code_page) {
        facts->sliced = false;
        facts->decoded_size = 0;
    }
    return true;
}

bool cm_input_needs_copy(const cm_input_facts *facts)
{
    return facts->origin.storage != CM_AS_IT_IS && cm_formats[facts->format].binary;
}

bool cm_input_examine(cm_input *input, const cm_options *options, cm_error *err)
{
    cm_input_facts *facts = &input->facts;
    bool is_own_file = !facts->origin.depth && !facts->origin.copy;
    file_start start;
    if ((is_own_file && !examine_status(input->path, facts, err)) || !examine_packing(input, &start, err))
        return false;
    if (facts->size == 0)
        return true;
    facts->format = cm_format_recognise(start.text, true);
    const cm_format_row *format = cm_format_of(input);
    if (facts->compression != CM_PLAIN && format->binary)
        return cm_fail(err, "%s is %s that has been compressed; unpack it once", input->path, format->name);
    if (facts->compression != CM_PLAIN && cm_signature_compression(start.text) != CM_PLAIN)
        return cm_fail(err, "%s is compressed twice; unpack it once", input->path);
    if (!format->binary)
        return examine_text(input, options, &start, err);
    return cm_input_needs_copy(facts) || examine_as_format(input, options, err);
}

void cm_input_details_free(cm_input_details *details)
{
    free(details->file);
    free(details->partition);
    free(details->sheet);
    cm_buffer_free(&details->notes);
    *details = (cm_input_details){0};
}
