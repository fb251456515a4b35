#include <fcntl.h>
#include <poll.h>
#include <unistd.h>
#include <zlib.h>

#include "formats/models/read.h"

#define PIECE (64 * CM_KIB)
#define WAIT_FOR_WRITER_MS 3000

/* A plain open() of a named pipe waits for a writer for ever. This gives one that starts beside casemill a
 * moment; without it, the pipe then reads as empty. */
static gzFile open_model(const char *path)
{
    struct pollfd file = {open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC), POLLIN, 0};
    if (file.fd < 0)
        return NULL;
    poll(&file, 1, WAIT_FOR_WRITER_MS);
    gzFile opened = fcntl(file.fd, F_SETFL, 0) == 0 ? gzdopen(file.fd, "rb") : NULL;
    if (!opened)
        close(file.fd);
    return opened;
}

bool cm_read_model_file(const char *path, cm_buffer *bytes, cm_error *err)
{
    gzFile file = open_model(path);
    if (!file)
        return cm_fail_system(err, "cannot open the model %s", path);
    int got = 1, code;
    while (got > 0 && bytes->length <= CM_MAX_MODEL_BYTES && cm_buffer_reserve(bytes, PIECE, err)) {
        got = gzread(file, bytes->bytes + bytes->length, PIECE);
        bytes->length += (size_t)CM_MAX(got, 0);
    }
    const char *cause = strchr(gzerror(file, &code), ':'); /* zlib's words begin with the descriptor */
    cause = cause ? strchr(cause + 1, ':') : NULL;
    if (code != Z_OK)
        cm_error_set(err, CM_FAILED, "cannot read the model %s%s", path, cause ? cause : "");
    gzclose(file);
    if (bytes->length > CM_MAX_MODEL_BYTES)
        return cm_fail(err, "%s is over 64 MiB, which is too large for a model; is it a log?", path);
    return cm_ok(err) &&
           (bytes->length || cm_fail(err, "the model %s is empty, or a pipe that nothing writes to", path));
}
