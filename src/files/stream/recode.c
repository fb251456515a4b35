/* Recodes text to UTF-8 through iconv. */
#include <errno.h>
#include <iconv.h>
#include <inttypes.h>
#include <stdlib.h>

#include "files/stream/decoder.h"

/* Room for the start of a character that the block before cut in two. */
#define LONGEST_CHARACTER 32

typedef struct {
    cm_decoder base;
    cm_decoder *inner;
    const char *encoding, *path;
    iconv_t converter;
    char *pending;
    size_t pending_length;
    uint64_t taken; /* from `inner` */
    char input[LONGEST_CHARACTER + CM_DECODER_BLOCK];
} recoder;

static bool refill(recoder *recode, size_t *got, cm_error *err)
{
    memmove(recode->input, recode->pending, recode->pending_length);
    recode->pending = recode->input;
    if (!recode->inner->next(recode->inner, recode->input + recode->pending_length, got, err))
        return false;
    recode->pending_length += *got;
    recode->taken += *got;
    return true;
}

static bool recode_next(cm_decoder *decoder, char *bytes, size_t *got, cm_error *err)
{
    recoder *recode = (recoder *)decoder;
    size_t room = CM_DECODER_BLOCK;
    for (size_t fresh = 1; fresh;) {
        bool stopped =
            iconv(recode->converter, &recode->pending, &recode->pending_length, &bytes, &room) == (size_t)-1;
        if (stopped && errno == E2BIG)
            break;
        if (stopped && (errno != EINVAL || recode->pending_length > LONGEST_CHARACTER))
            return cm_fail(err, "%s is not %s at byte %" PRIu64 "; give its real encoding with --encoding",
                           recode->path, recode->encoding, recode->taken - recode->pending_length + 1);
        if (!refill(recode, &fresh, err))
            return false;
        if (!fresh && recode->pending_length)
            return cm_fail(err,
                           "%s ends in the middle of a %s character; it is cut off, or --encoding is wrong",
                           recode->path, recode->encoding);
        if (!fresh) /* some encodings hold a letter back, in case an accent follows */
            iconv(recode->converter, NULL, NULL, &bytes, &room);
    }
    *got = CM_DECODER_BLOCK - room;
    return true;
}

static void recode_restart(cm_decoder *decoder, uint64_t entry)
{
    recoder *recode = (recoder *)decoder;
    recode->inner->restart(recode->inner, entry);
    iconv(recode->converter, NULL, NULL, NULL, NULL);
    recode->pending_length = 0;
    recode->taken = 0;
}

static void recode_close(cm_decoder *decoder)
{
    recoder *recode = (recoder *)decoder;
    recode->inner->close(recode->inner);
    iconv_close(recode->converter);
    free(recode);
}

cm_decoder *cm_recoding_decoder(cm_decoder *inner, const char *encoding, const char *path, cm_error *err)
{
    recoder *recode = cm_allocate(1, sizeof *recode, err);
    if (recode && (intptr_t)(recode->converter = iconv_open("UTF-8", encoding)) != -1) {
        recode->base = (cm_decoder){.next = recode_next, .restart = recode_restart, .close = recode_close};
        recode->inner = inner;
        recode->encoding = encoding;
        recode->path = path;
        recode->pending = recode->input;
        return &recode->base;
    }
    cm_error_set(err, CM_USAGE,
                 "cannot read %s as %s: no such encoding; give --encoding a name that iconv --list shows, "
                 "such as windows-1252, latin1 or utf-16",
                 path, cm_show(cm_text_of(encoding)).text);
    inner->close(inner);
    free(recode);
    return NULL;
}
