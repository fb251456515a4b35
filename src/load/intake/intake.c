#include "load/intake/intake.h"

#include <stdlib.h>

#include "scan/screen.h"

#define BATCHES_BETWEEN_POLLS 32
#define CACHE_LINE 64

cm_intake *cm_intake_new(cm_intake_plan plan, cm_error *err)
{
    cm_intake *intake = cm_allocate(1, sizeof *intake, err);
    if (!intake)
        return NULL;
    intake->plan = plan;
    intake->doubted_file = CM_NO_FILE;
    intake->rejections = cm_remarks_new(plan.space);
    intake->doubts = cm_remarks_new(plan.space);
    intake->packer.map = plan.columns;
    intake->packer.dictionaries = plan.dictionaries;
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
    cm_cell_packer_free(&intake->packer);
    free(intake);
}

static const cm_role named_roles[CM_ROLE_DICTIONARIES] = {[CM_TRANSITIONS] = CM_ROLE_LIFECYCLE,
                                                          [CM_ACTIVITIES] = CM_ROLE_ACTIVITY,
                                                          [CM_RESOURCES] = CM_ROLE_RESOURCE};

/* The one column that a role's names come from, or CM_NO_COLUMN. */
static uint32_t source_of(const cm_intake *intake, size_t dictionary)
{
    const cm_role_columns *columns = cm_layout_role(&intake->layout, named_roles[dictionary]);
    return columns->count == 1 ? columns->columns[0] : CM_NO_COLUMN;
}

static bool ask_for_codes(cm_intake *intake, cm_error *err)
{
    for (size_t i = 0; i < intake->plan.dictionaries->count; i++)
        intake->plan.dictionaries->items[i].source_dictionary = 0;
    for (size_t i = 0; i < CM_ROLE_DICTIONARIES; i++)
        if (source_of(intake, i) != CM_NO_COLUMN &&
            !cm_rows_use_codes(intake->rows, source_of(intake, i), err))
            return false;
    return true;
}

static cm_rows *enter(void *context, const cm_source *source, cm_error *err)
{
    cm_intake *intake = context;
    const cm_row_predicate *predicate = &intake->plan.predicate;
    if (!cm_layout_find(source, intake->plan.options, &intake->layout, err))
        return NULL;
    cm_rows_free(intake->rows);
    cm_rows *rows = intake->rows = cm_rows_new(intake->layout.header->count, err);
    const bool entered =
        rows && cm_fields_enter(&intake->fields, &intake->layout, &intake->plan.rules, rows, err) &&
        ask_for_codes(intake, err) && cm_cell_packer_enter(&intake->packer, &intake->layout, rows, err) &&
        (!predicate->enter || predicate->enter(predicate->context, &intake->layout, rows, err));
    return entered ? rows : NULL;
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

_Static_assert(CM_DAY_ORDER_UNKNOWN == 0, "which is no finding");

static cm_day_order order_shown_by(cm_row_verdict verdict)
{
    return verdict == CM_ROW_SHOWS_DAY_FIRST     ? CM_DAY_FIRST
           : verdict == CM_ROW_SHOWS_MONTH_FIRST ? CM_MONTH_FIRST
                                                 : CM_DAY_ORDER_UNKNOWN;
}

/* Whether the reading goes on after a row with this verdict. */
static bool tolerate(const cm_intake_plan *plan, cm_row_verdict verdict, const char *reason, cm_error *err)
{
    if (verdict == CM_ROW_FATAL || order_shown_by(verdict) != CM_DAY_ORDER_UNKNOWN)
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
static bool screen(cm_intake *intake, cm_rows *rows, cm_row_fault *fault, cm_error *err)
{
    bool keep[CM_BATCH_ROWS], plain;
    cm_error reason;
    for (size_t row = 0; row < rows->count && cm_ok(err); row++) {
        cm_row_verdict verdict = cm_screen_row(&intake->fields, rows, row, &intake->plan.rules, &reason);
        keep[row] = verdict < CM_ROW_BAD;
        intake->slice_counts.rejected += !keep[row];
        if (!tolerate(&intake->plan, verdict, reason.message, err))
            *fault = (cm_row_fault){rows->lines[row], (int)order_shown_by(verdict)};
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

/* False with no error if a new name is not UTF-8. */
static bool number_names(cm_intake *intake, const cm_rows *rows, cm_error *err)
{
    const cm_fields *fields = &intake->fields;
    const cm_text *const cells[] = {[CM_TRANSITIONS] = fields->transitions,
                                    [CM_ACTIVITIES] = fields->activities,
                                    [CM_RESOURCES] = fields->resources};
    size_t without = 0;
    for (size_t i = 0; i < CM_ROLE_DICTIONARIES; i++) {
        const uint32_t source = source_of(intake, i);
        if (intake->plan.survey->has[named_roles[i]])
            without += cm_names_number(&intake->plan.dictionaries->items[i], cells[i],
                                       source == CM_NO_COLUMN ? NULL : &rows->forms[source], rows->count,
                                       intake->ids[i], err);
    }
    return cm_dictionaries_check(intake->plan.dictionaries, err) && without == 0;
}

static bool apply_predicate(cm_intake *intake, cm_rows *rows, cm_error *err)
{
    const cm_row_predicate *predicate = &intake->plan.predicate;
    cm_picks picks;
    if (!predicate->test(predicate->context, rows, intake->verdicts, &picks, &intake->slice_counts, err))
        return false;
    if (picks.count == rows->count)
        return true;
    cm_rows_pick(rows, &picks);
    cm_fields_pick(&intake->fields, &picks);
    for (size_t i = 0; i < CM_ROLE_DICTIONARIES; i++)
        CM_PICK(intake->ids[i], &picks);
    CM_PICK(intake->verdicts, &picks);
    return true;
}

/* The fields that only some logs have. */
CM_INLINE void put_fields(const cm_intake *intake, const cm_record_layout *layout, const cm_rows *rows,
                          size_t row, char *record)
{
    if (layout->lifecycle)
        cm_record_set_transition(layout, record, intake->ids[CM_TRANSITIONS][row]);
    if (layout->order) {
        const cm_sum order =
            cm_layout_role(&intake->layout, CM_ROLE_ORDER)->count ? intake->fields.orders[row] : CM_NO_ORDER;
        memcpy(record + layout->order, &order, sizeof order);
    }
    if (layout->position)
        cm_store64(record + layout->position, position_in(intake, rows->offsets[row]));
    if (layout->trace)
        cm_store64(record + layout->trace,
                   intake->layout.traced ? position_in(intake, rows->traces[row]) : 0);
    if (layout->verdict)
        cm_store64(record + layout->verdict, intake->verdicts[row]);
}

CM_INLINE bool pack(cm_intake *intake, const cm_rows *rows, bool has_fields, bool has_cells, cm_error *err)
{
    cm_router *router = intake->plan.router;
    cm_outbox *outbox = cm_router_lanes(router);
    const uint32_t lanes = (uint32_t)outbox->count;
    const cm_record_layout layout = router->layout;
    const cm_text *ids = intake->fields.cases;
    const cm_time *starts = intake->fields.starts, *ends = intake->fields.ends;
    const bool combine = !intake->plan.options->no_combine;
    const size_t count = rows->count;
    uint64_t hashes[CM_BATCH_ROWS];
    for (size_t row = 0; row < count; row++)
        hashes[row] = cm_padded_hash(ids[row]);

    for (size_t row = 0; row < count; row++) {
        const cm_text cells = has_cells ? intake->packer.cells[row] : (cm_text){0};
        cm_text id = ids[row];
        if (combine && row && hashes[row] == hashes[row - 1] && cm_padded_equal(id, ids[row - 1]))
            id.length = 0;
        const uint32_t lane = cm_hash_share(hashes[row], lanes);
        char *record = cm_outbox_room(outbox, lane, cm_record_room(&layout, id.length, cells.length), err);
        if (!record)
            return false;
        cm_store32(record + CM_RECORD_HASH, (uint32_t)hashes[row]);
        cm_store64(record + layout.end, (uint64_t)ends[row]); /* first, as it may have the start's place */
        cm_store64(record + CM_RECORD_START, (uint64_t)starts[row]);
        if (has_fields)
            put_fields(intake, &layout, rows, row, record);
        char *end = cm_record_begin(
            &layout, record, cm_record_names(intake->ids[CM_ACTIVITIES][row], intake->ids[CM_RESOURCES][row]),
            id, cells.length);
        if (has_cells)
            end = cm_padded_copy(end, cells);
        outbox->lanes[lane].length += (size_t)(end - record);
        cm_prefetch_at(end, CACHE_LINE); /* the processor follows only a few lanes by itself */
    }
    return true;
}

static bool pack_records(cm_intake *intake, const cm_rows *rows, cm_error *err)
{
    const cm_record_layout *layout = &intake->plan.router->layout;
    if (intake->packer.places.count)
        return cm_cell_packer_pack(&intake->packer, rows, err) && pack(intake, rows, true, true, err);
    return layout->fixed > layout->end + sizeof(cm_time) ? pack(intake, rows, true, false, err)
                                                         : pack(intake, rows, false, false, err);
}

static bool take(void *context, cm_rows *rows, cm_row_fault *fault, cm_error *err)
{
    cm_intake *intake = context;
    bool plain;
    if (++intake->batches % BATCHES_BETWEEN_POLLS == 0)
        cm_post_progress(&intake->plan.router->post);
    intake->slice_counts.read += rows->count;
    if (!cm_fields_read(&intake->fields, rows, &plain, err))
        return false;
    if (!plain || !number_names(intake, rows, err))
        if (!cm_ok(err) || !screen(intake, rows, fault, err) || !number_names(intake, rows, err))
            return false;
    intake->slice_counts.no_start += intake->fields.no_start;
    return (!intake->plan.predicate.test || apply_predicate(intake, rows, err)) &&
           pack_records(intake, rows, err);
}

static void forget(void *context)
{
    cm_intake *intake = context;
    for (size_t i = 0; i < intake->plan.dictionaries->count; i++)
        cm_names_forget(&intake->plan.dictionaries->items[i]);
    cm_router_forget(intake->plan.router);
    cm_remarks_forget(&intake->rejections);
    cm_remarks_forget(&intake->doubts);
    intake->slice_counts = (cm_row_counts){0};
    intake->doubted_file = CM_NO_FILE;
}

/* A column's new values can wait, so they are shared ever more seldom: in the rounds whose number, from 1, is
 * a power of two. */
static size_t dictionaries_due(const cm_intake *intake)
{
    return cm_power_of_two_at_least(intake->rounds + 1) == intake->rounds + 1
               ? intake->plan.dictionaries->count
               : CM_ROLE_DICTIONARIES;
}

static bool announce(void *context, const cm_slice_report *own, cm_slice_report *all, cm_error *err)
{
    cm_intake *intake = context;
    cm_post *post = &intake->plan.router->post;
    cm_intake_note note = {.report = *own};
    for (size_t i = 0; i < dictionaries_due(intake); i++)
        note.has_news |= cm_names_have_news(&intake->plan.dictionaries->items[i]);
    cm_router_gather(intake->plan.router, err);
    if (!cm_post_announce(post, &note, err))
        return false;
    intake->any_news = false;
    for (size_t rank = 0; rank < post->team->size; rank++) {
        const cm_intake_note *heard = cm_post_note(post, rank);
        all[rank] = heard->report;
        intake->any_news |= heard->has_news;
    }
    return true;
}

/* Renumbering keeps the sizes that were announced, unless the lanes are compressed. */
static bool share_news(cm_intake *intake, cm_error *err)
{
    cm_router *router = intake->plan.router;
    cm_team *team = router->post.team;
    const cm_phase phase = cm_team_enter(team, CM_PHASE_EXCHANGE);
    const bool shared = cm_dictionaries_share(intake->plan.dictionaries, dictionaries_due(intake), team,
                                              &router->layout, &router->post.outbox, err) &&
                        (!router->post.plan.compress || cm_post_announce(&router->post, NULL, err));
    cm_team_enter(team, phase);
    return shared;
}

static bool commit(void *context, uint64_t first_line, cm_error *err)
{
    cm_intake *intake = context;
    cm_row_counts_add(&intake->counts, &intake->slice_counts);
    intake->slice_counts = (cm_row_counts){0};
    cm_remarks_commit(&intake->rejections, first_line, err);
    cm_remarks_commit(&intake->doubts, first_line, err);
    const bool sent =
        (!intake->any_news || share_news(intake, err)) && cm_post_send(&intake->plan.router->post, err);
    intake->rounds++;
    return sent;
}

cm_row_consumer cm_intake_consumer(cm_intake *intake)
{
    return (cm_row_consumer){intake, enter, take, forget, commit, announce};
}
