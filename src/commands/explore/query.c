#include "ask/question.h"
#include "commands/explore/routes.h"
#include "commands/explore/rows.h"
#include "options/words.h"

static void write_table(cm_inquiry *inquiry, const cm_table *table, cm_error *err)
{
    cm_page_json *json = &inquiry->json;
    const cm_table_form *form = &table->form;
    cm_page_key(json, form->name);
    cm_page_open(json, '{');
    cm_json_write_columns(json, form->fields, form->field_count);
    cm_page_key(json, "rows");
    cm_page_open(json, '[');
    cm_table_cursor cursor = cm_table_cursor_new(table, err);
    while (cm_inquiry_flush(inquiry, false, err) && cm_table_next(&cursor, err))
        cm_json_write_row(json, table->totals, form->fields, cursor.row, form->field_count);
    cm_table_cursor_free(&cursor);
    cm_page_close(json, ']');
    cm_page_close(json, '}');
}

static bool is_repeated(const cm_words *names, size_t index)
{
    for (size_t earlier = 0; earlier < index; earlier++)
        if (strcmp(names->items[earlier], names->items[index]) == 0)
            return true;
    return false;
}

static void write_answer(cm_inquiry *inquiry, cm_answer *answer, const cm_words *names, cm_error *err)
{
    cm_page_json *json = &inquiry->json;
    cm_page_open(json, '{');
    cm_page_key(json, "summary");
    cm_page_value(json, json_pack("{sIsI}", "events", (json_int_t)answer->totals.events, "cases",
                                  (json_int_t)answer->totals.cases));
    cm_page_key(json, "tables");
    cm_page_open(json, '{');
    for (size_t i = 0; i < names->count; i++) {
        cm_table *table = cm_answer_table(answer, names->items[i]);
        if (!table)
            cm_error_set(err, CM_USAGE, "there is no table %s", names->items[i]);
        else if (!is_repeated(names, i) && cm_table_collect(table, &inquiry->job.team, err) &&
                 cm_inquiry_answers(inquiry))
            write_table(inquiry, table, err);
    }
    cm_page_close(json, '}');
    cm_inquiry_close_object(inquiry);
}

bool cm_route_query(cm_inquiry *inquiry, cm_error *err)
{
    cm_words names = {0};
    cm_mined mined = {0};
    cm_inquiry_words(inquiry, "tables", &names, err);
    if (cm_inquiry_turn_to(inquiry, CM_MINE, err)) {
        const cm_question question = {.options = inquiry->options,
                                      .tables = &names,
                                      .variants = inquiry->options->variants,
                                      .may_be_empty = true};
        if (cm_mine(&inquiry->job, &question, &mined, err))
            write_answer(inquiry, &mined.answer, &names, err);
    }
    cm_mined_free(&mined);
    cm_words_free(&names);
    return cm_ok(err);
}
