#include "spill/pair.h"

bool cm_pair_refuse(cm_error *err)
{
    return cm_fail(err, "a single row or variant is larger than 1 GiB");
}

bool cm_pair_spool(cm_spool *spool, cm_pair pair, cm_error *err)
{
    const uint32_t lengths[] = {(uint32_t)pair.key.length, (uint32_t)pair.value.length};
    return (cm_pair_size(pair) < CM_GIB || cm_pair_refuse(err)) &&
           cm_spool_append(spool, lengths, sizeof lengths, err) &&
           cm_spool_append(spool, pair.key.bytes, pair.key.length, err) &&
           cm_spool_append(spool, pair.value.bytes, pair.value.length, err);
}
