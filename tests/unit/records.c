#include "records.h"

#include "support.h"

cm_case_rules test_rules(cm_lifecycle lifecycle, bool dedupe)
{
    static uint32_t ids[TEST_NAMES] = {0, 1, 2, 3, 4};
    static cm_text names[TEST_NAMES];
    static cm_column rests = {.slot = 0};
    static const cm_schema schema = {.activities = {TEST_NAMES, names, ids},
                                     .resources = {TEST_NAMES, names, ids},
                                     .columns = &rests,
                                     .column_count = 1,
                                     .slot_count = 1,
                                     .instance = CM_NO_ID,
                                     .suspensions = 0};
    cm_case_rules rules = {.schema = &schema,
                           .layout = cm_record_lay_out((cm_record_layout){.end = true, .lifecycle = true}),
                           .lifecycle = lifecycle,
                           .dedupe = dedupe};
    for (size_t kind = 0; kind < CM_TRANSITION_KINDS; kind++)
        rules.meanings[kind] = rules.kinds[kind] = (uint8_t)kind;
    return rules;
}

void add_test_record(cm_buckets *buckets, uint32_t bucket, cm_text id, bool combined, cm_event event,
                     cm_transition_kind kind)
{
    const cm_record_layout layout = cm_record_lay_out((cm_record_layout){.end = true, .lifecycle = true});
    char record[512];
    cm_store32(record + CM_RECORD_HASH, (uint32_t)cm_padded_hash(id));
    cm_store64(record + CM_RECORD_START, (uint64_t)event.start);
    cm_store64(record + layout.end, (uint64_t)event.end);
    cm_record_set_transition(&layout, record, kind);
    id.length *= !combined;
    const char *end =
        cm_record_begin(&layout, record, cm_record_names(event.activity, event.resource), id, 0);
    assert_true(
        cm_buckets_append(buckets, bucket, (cm_text){record, (size_t)(end - record)}, &(cm_error){0}));
}
