#include "formats/pipe/pipe.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/signature.h"
#include "formats/table.h"
#include "options/words.h"

#define PIPE_BUFFER \
    (1 << 20) /* the most that Linux grants; with its 64 KiB, writer and reader keep waiting */
#define GLANCE 4096

typedef struct {
    const char *name;
    int descriptor;
    bool begun;
    bool is_text; /* of a kind whose end shows no sign of being whole */
    char last;
} pipe_reader;

static bool is_standard_input(const char *path)
{
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdin") == 0 || strcmp(path, "/dev/fd/0") == 0;
}

static bool open_standard_input(pipe_reader *reader, cm_error *err)
{
    struct stat status, nothing;
    if (fstat(STDIN_FILENO, &status) != 0 || (reader->descriptor = dup(STDIN_FILENO)) < 0)
        return cm_fail_system(err, "cannot read %s", reader->name);
    if (S_ISCHR(status.st_mode) && (stat("/dev/null", &nothing) != 0 || status.st_rdev != nothing.st_rdev))
        return cm_fail(err, "standard input is a terminal or a device, and no pipe; pipe the log in, as in "
                            "zcat log.csv.gz | casemill mine - -o results");
    return true;
}

/* Under a launcher, a descriptor of that number is one of MPI's own, if there is any. */
static bool open_pipe(pipe_reader *reader, const char *path, const cm_team *team, cm_error *err)
{
    if (is_standard_input(path))
        return open_standard_input(reader, err);
    bool is_inherited = cm_text_starts_with(cm_text_of(path), "/dev/fd/") ||
                        cm_text_starts_with(cm_text_of(path), "/proc/self/fd/");
    if (is_inherited && (team->size > 1 || access(path, F_OK) != 0))
        return cm_fail(
            err,
            "%s, as <(...) gives it, does not reach the ranks of a launcher; pipe into standard input "
            "and give - as the log, or use a named pipe (mkfifo)",
            path);
    reader->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    return reader->descriptor >= 0 || cm_fail_system(err, "cannot read %s", path);
}

/* What is no log is refused at once, and not when all of it has come. */
static bool look_at_start(pipe_reader *reader, cm_text start, cm_error *err)
{
    start.length = CM_MIN(start.length, GLANCE);
    reader->begun = true;
    if (cm_signature_compression(start) != CM_PLAIN || cm_formats[cm_format_recognise(start, true)].binary)
        return true;
    reader->is_text =
        cm_format_recognise(start, false) == CM_FORMAT_CSV && !cm_signature_wide_encoding(start);
    return cm_signature_check_bytes(start, reader->name, err);
}

static bool read_pipe(void *context, char *bytes, size_t size, size_t *got, cm_error *err)
{
    pipe_reader *reader = context;
    for (*got = 0; *got < size;) {
        ssize_t length = read(reader->descriptor, bytes + *got, size - *got);
        if (length == 0)
            break;
        if (length > 0)
            *got += (size_t)length;
        else if (errno == EAGAIN) /* whoever shares the descriptor may have made it non-blocking */
            poll(&(struct pollfd){.fd = reader->descriptor, .events = POLLIN}, 1, -1);
        else if (errno != EINTR)
            return cm_fail_system(err, "cannot read %s", reader->name);
    }
    if (*got)
        reader->last = bytes[*got - 1];
    return reader->begun || look_at_start(reader, (cm_text){bytes, *got}, err);
}

bool cm_pipe_copy(cm_copies *copies, const cm_team *team, const char *scratch, cm_input_entry *entry,
                  cm_words *notices, cm_error *err)
{
    char *path = entry->path;
    entry->path = cm_format(err, "%s", is_standard_input(path) ? "standard input" : path);
    pipe_reader reader = {.name = entry->path, .descriptor = -1, .last = '\n'};
    if (team->rank == 0 && cm_ok(err) && open_pipe(&reader, path, team, err))
        fcntl(reader.descriptor, F_SETPIPE_SZ, PIPE_BUFFER);
    if (cm_team_agree(team, err))
        cm_copies_add(copies, team, scratch, (cm_byte_source){read_pipe, &reader}, true, entry, err);
    if (cm_ok(err) && reader.is_text && reader.last != '\n' && reader.last != '\r')
        cm_words_print(notices, err,
                       "warning: %s ends in the middle of a line; if its writer failed, the log is cut off "
                       "(set -o pipefail makes the shell say so)",
                       reader.name);
    if (reader.descriptor >= 0)
        close(reader.descriptor);
    free(path);
    return cm_team_agree(team, err);
}
