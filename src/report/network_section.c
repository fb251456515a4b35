#include "report/network_section.h"

#include "base/json.h"
#include "report/json.h"
#include "report/report.h"
#include "report/strongest.h"

#define LINKS 200

static void find_strongest(const cm_network *network, cm_strongest *strongest, cm_error *err)
{
    cm_spool_reader reader = {.spool = &network->links};
    uint64_t index = 0;
    /* The bits of positive doubles are in the order of their values. */
    for (cm_link link; cm_spool_next(&reader, &link, sizeof link, err); index++)
        cm_strongest_offer(strongest, link.value > 0 ? cm_load64(&link.value) : 0, index);
    cm_spool_reader_free(&reader);
}

static json_t *link_json(const cm_network *network, const cm_link *link)
{
    return json_pack("{sI sI s[oo] so sf}", "source", (json_int_t)link->source, "target",
                     (json_int_t)link->target, "names", cm_page_name_value(network->names[link->source]),
                     cm_page_name_value(network->names[link->target]), "count", cm_json_count(link->count),
                     "value", link->value);
}

bool cm_report_add_network(json_t *sections, cm_network_kind kind, const cm_network *network, cm_error *err)
{
    static const char *const names[] = {
        [CM_TOGETHER] = "together", [CM_SUBCONTRACTING] = "subcontracting", [CM_SIMILAR] = "similar"};
    cm_weighted items[LINKS];
    cm_strongest strongest = {.items = items, .limit = LINKS};
    find_strongest(network, &strongest, err);
    cm_strongest_sort_by_key(&strongest);

    json_t *rows = json_array();
    cm_spool_reader reader = {.spool = &network->links};
    cm_link link;
    for (uint64_t index = 0, shown = 0;
         shown < strongest.count && cm_spool_next(&reader, &link, sizeof link, err); index++) {
        if (index == items[shown].key) {
            cm_json_append(&rows, link_json(network, &link));
            shown++;
        }
    }
    cm_spool_reader_free(&reader);
    uint64_t omitted = cm_spool_size(&network->links) / sizeof link - strongest.count;
    return cm_report_add_section(sections, names[kind],
                                 json_pack("{so so}", "rows", rows, "omitted", cm_json_count(omitted)),
                                 err) &&
           cm_ok(err);
}
