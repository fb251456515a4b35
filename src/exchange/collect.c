#include "exchange/collect.h"

#include "base/varint.h"

#define PIECE (64 * CM_KIB)

static cm_spool spool_in_memory(cm_buffer bytes)
{
    return (cm_spool){.recent = bytes, .memory = SIZE_MAX};
}

/* A short piece ends the spool, and so does a failure. Each send waits for its receiver, so that a thousand
 * senders do not pile their pieces up there. */
static void send_spool(const cm_team *team, size_t to, const cm_spool *spool, cm_error *err)
{
    cm_spool_reader reader = {.spool = spool};
    uint64_t left = cm_ok(err) ? cm_spool_size(spool) : 0;
    for (size_t length = PIECE; length == PIECE; left -= length) {
        const char *bytes = left ? cm_spool_take(&reader, CM_MIN(left, PIECE), err) : NULL;
        length = bytes ? CM_MIN(left, PIECE) : 0;
        MPI_Ssend(bytes, (int)length, MPI_BYTE, (int)to, 0, team->communicator);
    }
    cm_spool_reader_free(&reader);
}

static void receive_spool(const cm_team *team, size_t from, cm_spool *spool, cm_error *err)
{
    char piece[PIECE];
    for (int length = PIECE; length == PIECE;) {
        MPI_Status status;
        MPI_Recv(piece, PIECE, MPI_BYTE, (int)from, 0, team->communicator, &status);
        MPI_Get_count(&status, MPI_BYTE, &length);
        if (cm_ok(err))
            cm_spool_append(spool, piece, (size_t)length, err);
    }
}

/* The rank that hears this one in a binomial tree, whose subtrees hold consecutive ranks. */
static size_t parent_of(size_t rank)
{
    return rank & (rank - 1);
}

static bool has_child(const cm_team *team, size_t distance)
{
    return !(team->rank & distance) && team->rank + distance < team->size;
}

bool cm_collect(const cm_team *team, cm_spool *spool, cm_error *err)
{
    uint64_t total = cm_spool_size(spool);
    cm_team_sum(team, &total, 1);
    /* Little data is quickest up the tree. Much would be copied at each of its levels. */
    bool by_tree = total <= 4 * CM_MIB;
    for (size_t distance = 1; by_tree && has_child(team, distance); distance *= 2)
        receive_spool(team, team->rank + distance, spool, err);
    for (size_t from = 1; !by_tree && team->rank == 0 && from < team->size; from++)
        receive_spool(team, from, spool, err);
    if (team->rank)
        send_spool(team, by_tree ? parent_of(team->rank) : 0, spool, err);
    return cm_team_agree(team, err);
}

bool cm_collect_everywhere(const cm_team *team, cm_buffer *buffer, cm_error *err)
{
    cm_spool all = spool_in_memory(*buffer);
    bool collected = cm_collect(team, &all, err);
    *buffer = all.recent;
    return collected && cm_team_broadcast_buffer(team, buffer, err);
}

static void list_names(const cm_dictionary *dictionary, size_t first, cm_buffer *list, cm_error *err)
{
    list->length = 0;
    for (size_t id = first; id < dictionary->count && cm_ok(err); id++)
        cm_counted_append(list, cm_dictionary_text(dictionary, id), err);
}

/* `ids` may be NULL. */
static void add_names(cm_dictionary *dictionary, const cm_buffer *list, uint32_t *ids, cm_error *err)
{
    for (const char *at = list->bytes; cm_ok(err) && (size_t)(at - list->bytes) < list->length;) {
        uint32_t id = cm_dictionary_add(dictionary, cm_counted_take(&at), err);
        if (ids)
            *ids++ = id;
    }
}

/* Leaves in `list`, on rank 0, the later names of all ranks. */
static void merge_up(const cm_team *team, cm_dictionary *dictionary, size_t shared, cm_spool *list,
                     cm_error *err)
{
    for (size_t distance = 1; has_child(team, distance); distance *= 2) {
        list->recent.length = 0;
        receive_spool(team, team->rank + distance, list, err);
        add_names(dictionary, &list->recent, NULL, err);
    }
    list_names(dictionary, shared, &list->recent, err);
    if (team->rank)
        send_spool(team, parent_of(team->rank), list, err);
}

bool cm_collect_names(const cm_team *team, cm_dictionary *dictionary, size_t shared, uint32_t **new_ids,
                      cm_error *err)
{
    cm_buffer mine = {0};
    cm_spool all = spool_in_memory((cm_buffer){0});
    *new_ids = cm_allocate(dictionary->count - shared, sizeof **new_ids, err);
    list_names(dictionary, shared, &mine, err);
    merge_up(team, dictionary, shared, &all, err);
    if (cm_team_broadcast_buffer(team, &all.recent, err)) {
        if (team->rank) {
            cm_dictionary_truncate(dictionary, shared);
            add_names(dictionary, &all.recent, NULL, err);
        }
        add_names(dictionary, &mine, *new_ids, err);
    }
    cm_buffer_free(&mine);
    cm_spool_free(&all);
    return cm_team_agree(team, err);
}
