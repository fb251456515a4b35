#include "exchange/reduce.h"

static void reduce_range(cm_sort *pairs, cm_reducer reducer, cm_error *err)
{
    cm_buffer key = {0};
    cm_pair pair;
    bool more = cm_sort_next(pairs, &pair, err);
    while (more && cm_ok(err)) {
        key.length = 0;
        if (!cm_buffer_append(&key, pair.key.bytes, pair.key.length, err))
            break;
        do
            reducer.fold(reducer.context, pair.value);
        while ((more = cm_sort_next(pairs, &pair, err)) && cm_text_equal(pair.key, cm_buffer_text(&key)));
        reducer.emit(reducer.context, cm_buffer_text(&key), err);
    }
    cm_buffer_free(&key);
}

bool cm_reduce_by_key(cm_sort *pairs, cm_reducer reducer, cm_error *err)
{
    const cm_team *team = pairs->space.team;
    if (cm_sort_finish(pairs, err))
        reduce_range(pairs, reducer, err);
    cm_sort_free(pairs);
    return cm_team_agree(team, err);
}
