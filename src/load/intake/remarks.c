#include "load/intake/remarks.h"

#include <inttypes.h>

#include "formats/table.h"

#include "exchange/collect.h"

typedef struct {
    cm_rejection head;
    char reason[sizeof(cm_error)];
} remark;

static cm_spool small_spool(cm_workspace space)
{
    return cm_spool_new(space.scratch, space.memory / 8);
}

cm_remarks cm_remarks_new(cm_workspace space)
{
    return (cm_remarks){small_spool(space), cm_sort_new(space)};
}

void cm_remarks_free(cm_remarks *remarks)
{
    cm_spool_free(&remarks->waiting);
    cm_sort_free(&remarks->sort);
}

static cm_text bytes_of(const remark *item)
{
    return (cm_text){(const char *)item, sizeof item->head + item->head.reason_length};
}

bool cm_remarks_add(cm_remarks *remarks, cm_position position, uint64_t line_in_slice, const char *reason,
                    cm_error *err)
{
    char key[8];
    cm_store_key64(key, position);
    remark item;
    item.head = (cm_rejection){line_in_slice, (uint32_t)cm_position_file(position), (uint32_t)strlen(reason)};
    memcpy(item.reason, reason, item.head.reason_length);
    return cm_pair_spool(&remarks->waiting, (cm_pair){{key, sizeof key}, bytes_of(&item)}, err);
}

void cm_remarks_forget(cm_remarks *remarks)
{
    cm_spool_clear(&remarks->waiting);
}

bool cm_remarks_commit(cm_remarks *remarks, uint64_t first_line, cm_error *err)
{
    cm_spool_reader reader = {.spool = &remarks->waiting};
    for (cm_pair pair; cm_ok(err) && cm_pair_next(&reader, &pair, err);) {
        remark item;
        memcpy(&item, pair.value.bytes, pair.value.length);
        item.head.line += first_line;
        cm_sort_add(&remarks->sort, (cm_pair){pair.key, bytes_of(&item)}, err);
    }
    cm_spool_reader_free(&reader);
    cm_remarks_forget(remarks);
    return cm_ok(err);
}

bool cm_remarks_finish(cm_remarks *remarks, cm_spool *list, cm_error *err)
{
    *list = small_spool(remarks->sort.space);
    if (!cm_sort_finish(&remarks->sort, err))
        return false;
    for (cm_pair pair; cm_ok(err) && cm_sort_next(&remarks->sort, &pair, err);)
        cm_spool_append(list, pair.value.bytes, pair.value.length, err);
    cm_sort_free(&remarks->sort);
    return cm_collect(remarks->sort.space.team, list, err);
}

bool cm_remarks_first(const cm_spool *list, const cm_files *files, cm_error *text, cm_error *err)
{
    cm_spool_reader reader = {.spool = list};
    cm_rejection head;
    const char *reason = cm_spool_next(&reader, &head, sizeof head, err)
                             ? cm_spool_take(&reader, head.reason_length, err)
                             : NULL;
    if (reason)
        cm_error_set(text, CM_FAILED, "%s, %s %" PRIu64 ": %.*s", files->paths.items[head.file],
                     cm_line_word(&files->facts[head.file]), head.line, (int)head.reason_length, reason);
    cm_spool_reader_free(&reader);
    return reason != NULL;
}
