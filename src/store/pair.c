#include "store/pair.h"

static bool put_head(char head[CM_PAIR_HEAD], cm_pair pair, cm_error *err)
{
    cm_store32(head, (uint32_t)pair.key.length);
    cm_store32(head + 4, (uint32_t)pair.value.length);
    return cm_pair_size(pair) < CM_GIB || cm_fail(err, "a single row or variant is larger than 1 GiB");
}

bool cm_pair_append(cm_buffer *buffer, cm_pair pair, cm_error *err)
{
    char head[CM_PAIR_HEAD];
    return put_head(head, pair, err) && cm_buffer_append(buffer, head, sizeof head, err) &&
           cm_buffer_append(buffer, pair.key.bytes, pair.key.length, err) &&
           cm_buffer_append(buffer, pair.value.bytes, pair.value.length, err);
}

bool cm_pair_spool(cm_spool *spool, cm_pair pair, cm_error *err)
{
    char head[CM_PAIR_HEAD];
    return put_head(head, pair, err) && cm_spool_append(spool, head, sizeof head, err) &&
           cm_spool_append(spool, pair.key.bytes, pair.key.length, err) &&
           cm_spool_append(spool, pair.value.bytes, pair.value.length, err);
}

bool cm_pair_next(cm_spool_reader *reader, cm_pair *pair, cm_error *err)
{
    uint32_t lengths[2];
    if (!cm_spool_next(reader, lengths, sizeof lengths, err))
        return false;
    const char *bytes = cm_spool_take(reader, (size_t)lengths[0] + lengths[1], err);
    if (bytes)
        *pair = (cm_pair){{bytes, lengths[0]}, {bytes + lengths[0], lengths[1]}};
    return bytes != NULL;
}
