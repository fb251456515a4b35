#include "load/intake/intake.h"

#include <stdlib.h>

#include "base/memory.h"
#include "log/detail.h"
#include "scan/screen.h"

cm_intake *cm_intake_new(cm_intake_plan plan, cm_error *err)
{
    cm_names *resources = &plan.names[CM_RESOURCES];
    if (cm_dictionary_add(&resources->dictionary, cm_empty_cell(), err) != CM_NO_RESOURCE)
        return NULL;
    resources->shared = resources->dictionary.count;
    cm_intake *intake = cm_allocate(1, sizeof *intake, err);
    if (!intake)
        return NULL;
    intake->plan = plan;
    intake->doubted_file = CM_NO_FILE;
    intake->rejections = cm_remarks_new(plan.space);
    intake->doubts = cm_remarks_new(plan.space);
    return intake;
}

void cm_intake_free(cm_intake *intake)
{
    if (!intake)
        return;
    cm_remarks_free(&intake->rejections);
    cm_remarks_free(&intake->doubts);
    cm_rows_free(intake->rows);
    cm_fields_free(&intake->fields);
    cm_buffer_free(&intake->detail);
    free(intake);
}

bool cm_intake_adds_details(const cm_intake_plan *plan)
{
    const bool *has = plan->survey->has;
    return plan->positions || plan->annotator_count || plan->survey->traced || has[CM_ROLE_ORDER] ||
           (has[CM_ROLE_INSTANCE] && has[CM_ROLE_LIFECYCLE]);
}

static cm_rows *enter(void *context, const cm_source *source, cm_error *err)
{
    cm_intake *intake = context;
    const cm_intake_plan *plan = &intake->plan;
    if (!cm_layout_find(source, plan->options, &intake->layout, err))
        return NULL;
    cm_rows_free(intake->rows);
    intake->rows = cm_rows_new(intake->layout.header->count, err);
    if (!intake->rows || !cm_fields_enter(&intake->fields, &intake->layout, &plan->rules, intake->rows, err))
        return NULL;
    for (size_t i = 0; i < plan->annotator_count; i++)
        if (!plan->annotators[i].enter(plan->annotators[i].context, &intake->layout, intake->rows, err))
            return NULL;
    if (plan->sieve.enter && !plan->sieve.enter(plan->sieve.context, &intake->layout, intake->rows, err))
        return NULL;
    return intake->rows;
}

static cm_position position_in(const cm_intake *intake, uint64_t offset)
{
    return cm_position_of(intake->layout.source->input.index, offset);
}

static bool remark(cm_intake *intake, cm_remarks *remarks, const cm_rows *rows, size_t row,
                   const char *reason, cm_error *err)
{
    return cm_remarks_add(remarks, position_in(intake, rows->offsets[row]), rows->lines[row], reason, err);
}

/* Whether the reading goes on after a row with this verdict. */
static bool tolerate(const cm_intake_plan *plan, cm_row_verdict verdict, const char *reason, cm_error *err)
{
    if (verdict == CM_ROW_SHOWS_DAY_FIRST || verdict == CM_ROW_SHOWS_MONTH_FIRST)
        cm_error_set(err, verdict == CM_ROW_SHOWS_DAY_FIRST ? CM_FOUND_DAY_FIRST : CM_FOUND_MONTH_FIRST, "%s",
                     reason);
    else if (verdict == CM_ROW_FATAL)
        cm_error_set(err, CM_FAILED, "%s", reason);
    else if (verdict == CM_ROW_OTHER_ORDER && plan->evidence)
        cm_error_set(
            err, CM_FAILED,
            "%s, but an earlier one has the other order (%s). Mend the file, or leave such rows out with "
            "--on-error skip and one of --day-first and --month-first",
            reason, plan->evidence);
    else if (verdict >= CM_ROW_BAD && plan->options->on_error == CM_ON_ERROR_STOP)
        cm_error_set(err, CM_FAILED, "%s. To leave such rows out and list them, give --on-error skip",
                     reason);
    return cm_ok(err);
}

/* Takes the bad rows out of the batch, or fails at the first. */
static bool screen(cm_intake *intake, cm_rows *rows, uint64_t *line, cm_error *err)
{
    bool keep[CM_BATCH_ROWS], plain;
    cm_error reason;
    for (size_t row = 0; row < rows->count && cm_ok(err); row++) {
        cm_row_verdict verdict = cm_screen_row(&intake->fields, rows, row, &intake->plan.rules, &reason);
        keep[row] = verdict < CM_ROW_BAD;
        intake->slice_counts.rejected += !keep[row];
        if (!tolerate(&intake->plan, verdict, reason.message, err))
            *line = rows->lines[row];
        else if (!keep[row])
            remark(intake, &intake->rejections, rows, row, reason.message, err);
        else if (verdict == CM_ROW_EITHER_ORDER &&
                 intake->doubted_file > intake->layout.source->input.index) {
            intake->doubted_file = intake->layout.source->input.index;
            remark(intake, &intake->doubts, rows, row, reason.message, err);
        }
    }
    if (!cm_ok(err))
        return false;
    cm_rows_keep(rows, keep);
    return cm_fields_read(&intake->fields, rows, &plain, err);
}

static bool number_names(cm_intake *intake, size_t count, uint64_t *heads, cm_error *err)
{
    const cm_fields *fields = &intake->fields;
    const bool *has = intake->plan.survey->has;
    cm_names *names = intake->plan.names;
    memset(heads, 0, count * sizeof *heads);
    return cm_names_number(&names[CM_ACTIVITIES], fields->activities, count, heads, err) &&
           (!has[CM_ROLE_RESOURCE] ||
            cm_names_number(&names[CM_RESOURCES], fields->resources, count, heads, err)) &&
           (!has[CM_ROLE_LIFECYCLE] ||
            cm_names_number(&names[CM_TRANSITIONS], fields->transitions, count, heads, err));
}

static bool encode_detail(cm_intake *intake, const cm_rows *rows, size_t row, cm_error *err)
{
    const cm_intake_plan *plan = &intake->plan;
    cm_detail detail = {.order = cm_layout_role(&intake->layout, CM_ROLE_ORDER)->count
                                     ? intake->fields.orders[row]
                                     : CM_NO_ORDER,
                        .position = plan->positions ? position_in(intake, rows->offsets[row]) : 0,
                        .trace = intake->layout.traced ? position_in(intake, rows->traces[row]) : 0,
                        .instance = intake->fields.instances[row]};
    for (size_t i = 0; i < plan->annotator_count; i++)
        if (!plan->annotators[i].describe(plan->annotators[i].context, rows, row, &detail, err))
            return false;
    return cm_detail_encode(&detail, &intake->detail, err);
}

CM_INLINE bool pack(cm_intake *intake, const cm_rows *rows, const uint64_t *heads, bool details,
                    cm_error *err)
{
    const cm_text *ids = intake->fields.cases;
    const cm_time *starts = intake->fields.starts, *ends = intake->fields.ends;
    const bool combine = !intake->plan.options->no_combine;
    const uint32_t lane_count = intake->plan.shuffle->plan.bucket_count;
    const size_t count = rows->count;
    cm_buffer *lanes = intake->plan.shuffle->lanes;
    uint64_t hashes[CM_BATCH_ROWS];
    for (size_t row = 0; row < count; row++) {
        hashes[row] = cm_padded_hash(ids[row]);
        const cm_buffer *lane = &lanes[cm_hash_share(hashes[row], lane_count)];
        cm_prefetch_at(lane->bytes, lane->length + 32);
    }
    for (size_t row = 0; row < count; row++) {
        cm_record record = {heads[row], starts[row], ends[row], ids[row], {0}};
        if (combine && row && hashes[row] == hashes[row - 1] && cm_padded_equal(ids[row], ids[row - 1]))
            record.id.length = 0;
        if (details && !encode_detail(intake, rows, row, err))
            return false;
        if (details)
            record.detail = cm_buffer_text(&intake->detail);
        if (!cm_record_append(&lanes[cm_hash_share(hashes[row], lane_count)], record, err))
            return false;
    }
    return true;
}

static bool sift(cm_intake *intake, cm_rows *rows, uint64_t *heads, cm_error *err)
{
    cm_picks picks;
    if (!intake->plan.sieve.pick(intake->plan.sieve.context, rows, &picks, &intake->slice_counts, err))
        return false;
    if (picks.count < rows->count) {
        cm_rows_pick(rows, &picks);
        cm_fields_pick(&intake->fields, &picks);
        CM_PICK(heads, &picks);
    }
    return true;
}

static bool take(void *context, cm_rows *rows, uint64_t *line, cm_error *err)
{
    cm_intake *intake = context;
    uint64_t heads[CM_BATCH_ROWS];
    bool plain;
    intake->slice_counts.read += rows->count;
    if (!cm_fields_read(&intake->fields, rows, &plain, err))
        return false;
    if (!plain || !number_names(intake, rows->count, heads, err))
        if (!cm_ok(err) || !screen(intake, rows, line, err) || !number_names(intake, rows->count, heads, err))
            return false;
    if (intake->plan.sieve.pick && !sift(intake, rows, heads, err))
        return false;
    return cm_intake_adds_details(&intake->plan) ? pack(intake, rows, heads, true, err)
                                                 : pack(intake, rows, heads, false, err);
}

static void forget(void *context)
{
    cm_intake *intake = context;
    for (cm_name_kind kind = 0; kind < CM_NAME_KINDS; kind++)
        cm_names_forget(&intake->plan.names[kind]);
    cm_shuffle_forget(intake->plan.shuffle);
    cm_remarks_forget(&intake->rejections);
    cm_remarks_forget(&intake->doubts);
    intake->slice_counts = (cm_row_counts){0};
    intake->doubted_file = CM_NO_FILE;
}

static bool share_names(cm_intake *intake, cm_error *err)
{
    const cm_intake_plan *plan = &intake->plan;
    int64_t news[CM_NAME_KINDS];
    for (cm_name_kind kind = 0; kind < CM_NAME_KINDS; kind++)
        news[kind] = plan->names[kind].dictionary.count > plan->names[kind].shared;
    bool shared = cm_team_agree_on_most(plan->space.team, news, CM_NAME_KINDS, err);
    for (cm_name_kind kind = 0; shared && kind < CM_NAME_KINDS; kind++)
        shared = !news[kind] || cm_names_share(&plan->names[kind], plan->space.team, plan->shuffle->lanes,
                                               plan->shuffle->plan.bucket_count, err);
    return shared;
}

static bool commit(void *context, uint64_t first_line, cm_error *err)
{
    cm_intake *intake = context;
    cm_row_counts_add(&intake->counts, &intake->slice_counts);
    intake->slice_counts = (cm_row_counts){0};
    cm_remarks_commit(&intake->rejections, first_line, err);
    cm_remarks_commit(&intake->doubts, first_line, err);
    bool more = false;
    cm_phase phase = cm_team_enter(intake->plan.space.team, CM_PHASE_EXCHANGE);
    bool sent = share_names(intake, err) && cm_shuffle_send(intake->plan.shuffle, &more, err);
    cm_team_enter(intake->plan.space.team, phase);
    return sent;
}

cm_row_consumer cm_intake_consumer(cm_intake *intake)
{
    return (cm_row_consumer){intake, enter, take, forget, commit};
}
