/* The message is the two counts, each variant's cases, length and steps, and each name's length and bytes. */
#include "commands/mine/shared_log.h"

#include <stdlib.h>

#include "base/memory.h"

static void put_number(cm_buffer *bytes, uint64_t number, cm_error *err)
{
    cm_buffer_append(bytes, &number, sizeof number, err);
}

static void pack(const cm_variant_log *log, cm_buffer *bytes, cm_error *err)
{
    put_number(bytes, log->variant_count, err);
    put_number(bytes, log->activity_count, err);
    for (const cm_variant *variant = log->variants; variant < log->variants + log->variant_count; variant++) {
        put_number(bytes, variant->cases, err);
        put_number(bytes, variant->length, err);
        cm_buffer_append(bytes, variant->steps, variant->length * sizeof *variant->steps, err);
    }
    for (size_t a = 0; a < log->activity_count; a++) {
        put_number(bytes, log->activities[a].length, err);
        cm_buffer_append(bytes, log->activities[a].bytes, log->activities[a].length, err);
    }
}

static const void *take(const char **at, size_t size)
{
    *at += size;
    return *at - size;
}

static uint64_t take_number(const char **at)
{
    return cm_load64(take(at, sizeof(uint64_t)));
}

static void unpack(cm_shared_log *shared, cm_error *err)
{
    const char *at = shared->bytes.bytes;
    size_t variants = take_number(&at), activities = take_number(&at);
    shared->variants = cm_allocate(variants, sizeof *shared->variants, err);
    shared->activities = cm_allocate(activities, sizeof *shared->activities, err);
    shared->view = (cm_variant_log){shared->activities, activities, shared->variants, variants};
    for (size_t v = 0; cm_ok(err) && v < variants; v++) {
        uint64_t cases = take_number(&at), length = take_number(&at);
        shared->variants[v] = (cm_variant){take(&at, length * sizeof(uint32_t)), length, cases};
    }
    for (size_t a = 0; cm_ok(err) && a < activities; a++) {
        size_t length = take_number(&at);
        shared->activities[a] = (cm_text){take(&at, length), length};
    }
}

bool cm_share_log(const cm_team *team, const cm_variant_log *log, cm_shared_log *shared, cm_error *err)
{
    *shared = (cm_shared_log){.view = *log};
    if (team->rank == 0 && cm_ok(err))
        pack(log, &shared->bytes, err);
    if (cm_team_broadcast_buffer(team, &shared->bytes, err) && team->rank > 0)
        unpack(shared, err);
    if (team->rank == 0)
        cm_buffer_free(&shared->bytes);
    return cm_team_agree(team, err);
}

void cm_shared_log_free(cm_shared_log *shared)
{
    cm_buffer_free(&shared->bytes);
    free(shared->activities);
    free(shared->variants);
    *shared = (cm_shared_log){0};
}
