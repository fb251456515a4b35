/* --drivers: what slow cases have in common, or those with the --outcome. */
#include <stdlib.h>

#include "analyses/headline.h"
#include "analyses/registry.h"
#include "analyses/tallies/case_counts.h"
#include "analyses/traits/outcome.h"
#include "base/json.h"
#include "base/notify.h"
#include "base/page_name.h"

#define SHOWN_DRIVERS 250 /* from each end of the table */
#define NAMED_COLUMNS 3   /* in a sentence */

static const cm_field fields[] = {
    {"column", CM_FIELD_TEXT, false},           {"value", CM_FIELD_TEXT, false},
    {"cases", CM_FIELD_COUNT, false},           {"mean_s", CM_FIELD_SECONDS, false},
    {"others_mean_s", CM_FIELD_SECONDS, false}, {"excess_s", CM_FIELD_SECONDS, false},
    {"outcome_cases", CM_FIELD_COUNT, false}};
static const cm_table_form form = {"drivers", CM_FIELDS(fields)};

typedef struct {
    cm_outcome outcome;
    cm_case_counts counts;
} tally;

static bool is_asked(const cm_options *options)
{
    return options->drivers;
}

static size_t reserve(const cm_analysis_plan *plan)
{
    return plan->schema->further_count * CM_COLUMN_COUNTS_SIZE;
}

static bool open_tally(void *state, const cm_analysis_plan *plan, cm_error *err)
{
    tally *t = state;
    return cm_outcome_init(&t->outcome, plan->options, plan->schema, err) &&
           cm_case_counts_init(&t->counts, plan, err);
}

static bool add(void *state, const cm_measures *measures, cm_error *err)
{
    tally *t = state;
    return cm_outcome_watch(&t->outcome, measures->block, err) &&
           cm_case_counts_add(&t->counts, measures, t->outcome.has, err);
}

static void close_tally(void *state)
{
    tally *t = state;
    free(t->outcome.has);
    cm_case_counts_free(&t->counts);
}

__extension__ typedef __int128 signed_sum;

typedef enum { OF_COLUMN, OF_ACTIVITY, OF_RESOURCE } driver_kind;

typedef struct {
    cm_case_sums sums;
    signed_sum weight; /* the excess that orders the rows */
    cm_text column, value;
    driver_kind kind;
    bool restates;  /* the outcome, as it seems */
    bool is_banded; /* its column is */
} driver;

/* On rank 0. */
typedef struct {
    const cm_analysis_plan *plan;
    const tally *counted;
    cm_case_sums all;
    driver *items;
    size_t count, capacity;
} ranking;

/* cases × (their mean − the others' mean), of an amount of which they have `own` and the others `rest`. */
static signed_sum excess(cm_sum own, uint64_t cases, cm_sum rest, uint64_t others)
{
    return (signed_sum)own - (signed_sum)(rest / others * cases + cm_mean(rest % others * cases, others));
}

static signed_sum excess_time(cm_case_sums own, cm_case_sums all)
{
    return excess(own.duration, own.cases, all.duration - own.duration, all.cases - own.cases);
}

/* In parts of a case that are so small that no difference is lost. */
static signed_sum excess_outcomes(cm_case_sums own, cm_case_sums all)
{
    const unsigned shift = 60;
    return excess((cm_sum)own.outcomes << shift, own.cases, (cm_sum)(all.outcomes - own.outcomes) << shift,
                  all.cases - own.cases);
}

static void add_driver(ranking *r, driver own, cm_error *err)
{
    if (own.sums.cases == 0 || own.sums.cases == r->all.cases ||
        !CM_RESERVE(r->items, r->capacity, r->count + 1, err))
        return;
    own.weight = (r->plan->options->outcome ? excess_outcomes : excess_time)(own.sums, r->all);
    r->items[r->count++] = own;
}

/* A further column may have one of the names under which the two roles stand. */
static cm_text distinct_name(cm_text name)
{
    if (cm_text_equal(name, cm_text_of("activity")))
        return cm_text_of("original:activity");
    return cm_text_equal(name, cm_text_of("resource")) ? cm_text_of("original:resource") : name;
}

static void add_column(ranking *r, size_t index, cm_error *err)
{
    const cm_value_counts *values = &r->counted->counts.columns[index].values;
    const cm_text name = distinct_name(cm_buffer_text(&r->plan->schema->columns[index].name));
    const size_t first = r->count;
    cm_case_sums empty = r->all;
    for (size_t id = 0; id < values->keys.count; id++) {
        add_driver(r,
                   (driver){values->sums[id], .column = name, .value = cm_dictionary_text(&values->keys, id),
                            .is_banded = values->is_banded},
                   err);
        empty = cm_case_sums_less(empty, values->sums[id]);
    }
    if (values->coarseness != CM_GIVEN_UP)
        add_driver(r, (driver){empty, .column = name, .value = cm_text_of("")}, err);
    uint64_t surprises = 0;
    for (size_t i = first; i < r->count; i++)
        surprises += CM_MIN(r->items[i].sums.outcomes, r->items[i].sums.cases - r->items[i].sums.outcomes);
    for (size_t i = first; i < r->count; i++)
        r->items[i].restates =
            cm_restates_outcome(surprises, r->count - first, r->all.outcomes, r->all.cases);
}

/* What nearly only cases with the outcome have, such as the letter of rejection, is likely a part of it. By
 * chance, a good many of them would lack it. */
static bool is_part_of_outcome(cm_case_sums own, cm_case_sums all)
{
    const double by_chance = (double)own.cases * (double)(all.cases - all.outcomes) / (double)all.cases;
    return by_chance >= CM_FEW_CASES && (double)(own.cases - own.outcomes) * CM_FEWER_SURPRISES <= by_chance;
}

static void add_names(ranking *r, driver_kind kind, const cm_name_counts *counts, const cm_numbering *names,
                      cm_error *err)
{
    const cm_text column = cm_text_of(kind == OF_ACTIVITY ? "activity" : "resource");
    for (size_t id = 0; id < names->count; id++) {
        const bool is_outcome = kind == OF_ACTIVITY && id == r->counted->outcome.activity;
        if (names->names[id].length)
            add_driver(r,
                       (driver){counts->sums[id], 0, column, names->names[id], kind,
                                .restates = is_outcome || is_part_of_outcome(counts->sums[id], r->all)},
                       err);
    }
}

static int heaviest_first(const void *left, const void *right)
{
    const driver *a = left, *b = right;
    int order = CM_COMPARE(b->weight, a->weight);
    order = order ? order : cm_text_compare(a->column, b->column);
    order = order ? order : cm_text_compare(a->value, b->value);
    return order ? order : CM_COMPARE(a->kind, b->kind);
}

static void rank_drivers(ranking *r, cm_error *err)
{
    const cm_case_counts *counts = &r->counted->counts;
    for (size_t i = 0; i < counts->column_count; i++)
        add_column(r, i, err);
    add_names(r, OF_ACTIVITY, &counts->activities, &r->plan->schema->activities, err);
    add_names(r, OF_RESOURCE, &counts->resources, &r->plan->schema->resources, err);
    if (r->count)
        qsort(r->items, r->count, sizeof *r->items, heaviest_first);
}

static cm_sum mean_of(cm_case_sums sums)
{
    return cm_mean(sums.duration, sums.cases);
}

static void add_rows(const ranking *r, cm_table *table, cm_error *err)
{
    for (const driver *own = r->items; own < r->items + r->count && cm_ok(err); own++) {
        const cm_value row[] = {CM_VALUE(text, own->column),
                                CM_VALUE(text, own->value),
                                CM_VALUE(count, own->sums.cases),
                                CM_SECONDS(mean_of(own->sums)),
                                CM_SECONDS(mean_of(cm_case_sums_less(r->all, own->sums))),
                                CM_SECONDS(excess_time(own->sums, r->all)),
                                r->plan->options->outcome ? CM_VALUE(count, own->sums.outcomes)
                                                          : CM_NO_VALUE};
        cm_table_append(table, row, err);
    }
}

static void tell_driver(cm_headline *headline, const ranking *r, const driver *own)
{
    const cm_options *options = r->plan->options;
    const cm_case_sums others = cm_case_sums_less(r->all, own->sums);
    const cm_shown column = cm_show(own->column), value = cm_show(own->value);
    const char *what = own->kind == OF_ACTIVITY   ? "the activity"
                       : own->kind == OF_RESOURCE ? "the resource"
                       : own->value.length        ? column.text
                                                  : "no",
               *which = own->value.length ? value.text : column.text,
               *sign = own->kind == OF_COLUMN && own->value.length ? " = " : " ";
    if (options->outcome)
        cm_say(headline, "Of the %s with %s%s%s, %s have %s, against %s of the others.",
               cm_show_cases(own->sums.cases).text, what, sign, which,
               cm_show_share(own->sums.outcomes, own->sums.cases).text,
               cm_show(cm_text_of(options->outcome)).text, cm_show_share(others.outcomes, others.cases).text);
    else
        cm_say(headline, "The mean is %s in the %s with %s%s%s, against %s in the others.",
               cm_show_span(options, mean_of(own->sums)).text, cm_show_cases(own->sums.cases).text, what,
               sign, which, cm_show_span(options, mean_of(others)).text);
    if (own->sums.cases < CM_FEW_CASES)
        cm_say(headline, "These are so few cases that it may be chance.");
}

static const driver *first_driver(const ranking *r, bool of_column)
{
    for (const driver *own = r->items; own < r->items + r->count && own->weight > 0; own++)
        if (!own->restates && (!of_column || own->kind == OF_COLUMN))
            return own;
    return NULL;
}

/* A few names, for a sentence. Zeroed is none. */
typedef struct {
    cm_buffer text;
    cm_dictionary names;
} name_list;

static void list_name(name_list *list, cm_text name, cm_error *err)
{
    const size_t known = list->names.count;
    if (cm_dictionary_add(&list->names, name, err) != known || known > NAMED_COLUMNS)
        return;
    cm_buffer_print(&list->text, err, "%s%s",
                    known == NAMED_COLUMNS ? " and others"
                    : known                ? ", "
                                           : "",
                    known == NAMED_COLUMNS ? "" : cm_show(name).text);
}

static void free_list(name_list *list)
{
    cm_buffer_free(&list->text);
    cm_dictionary_free(&list->names);
}

static void tell_restatements(cm_headline *headline, const ranking *r)
{
    const char *outcome = r->plan->options->outcome;
    name_list list = {0};
    for (const driver *own = r->items; outcome && own < r->items + r->count && own->weight > 0; own++)
        if (own->restates && (own->kind != OF_ACTIVITY || !cm_text_equal(own->value, cm_text_of(outcome))))
            list_name(&list, own->kind == OF_COLUMN ? own->column : own->value, headline->err);
    if (list.text.length)
        cm_say(headline,
               "What goes with %s almost without fail may merely restate it, and is passed over here: %s.",
               cm_show(cm_text_of(outcome)).text, list.text.bytes);
    free_list(&list);
}

static json_t *tell_left_out(cm_headline *headline, const ranking *r)
{
    json_t *names = json_array();
    name_list list = {0};
    for (size_t i = 0; i < r->counted->counts.column_count; i++) {
        const cm_text name = cm_buffer_text(&r->plan->schema->columns[i].name);
        if (r->counted->counts.columns[i].values.coarseness != CM_GIVEN_UP)
            continue;
        cm_notify(r->plan->observer,
                  "--drivers leaves out column %s, which has over 1,000 different texts, or a very long one; "
                  "--by takes any",
                  cm_show(name).text);
        list_name(&list, name, headline->err);
        cm_json_append(&names, cm_page_name_value(name));
    }
    if (list.text.length)
        cm_say(headline, "Left out, for too many different texts: %s.", list.text.bytes);
    free_list(&list);
    return names;
}

static json_t *driver_json(const driver *own)
{
    static const char *const kinds[] = {"column", "activity", "resource"};
    return json_pack("{ss so so so so so sb sb}", "kind", kinds[own->kind], "column",
                     cm_page_name_value(own->column), "value", cm_page_name_value(own->value), "cases",
                     cm_json_count(own->sums.cases), "total", cm_json_seconds(own->sums.duration), "outcomes",
                     cm_json_count(own->sums.outcomes), "restates", own->restates, "banded", own->is_banded);
}

/* Activities and resources would crowd out the columns, which get as many rows again. */
static json_t *rows_json(const ranking *r)
{
    json_t *rows = json_array();
    size_t of_columns = 0;
    for (size_t i = 0; i < r->count; i++) {
        const bool is_early_column = r->items[i].kind == OF_COLUMN && of_columns++ < SHOWN_DRIVERS;
        if (is_early_column || i < SHOWN_DRIVERS || r->count - i <= SHOWN_DRIVERS)
            cm_json_append(&rows, driver_json(&r->items[i]));
    }
    return rows;
}

static json_t *section_of(const ranking *r, cm_answer *answer, cm_error *err)
{
    cm_headline headline = {answer, "Drivers:", .err = err};
    const char *outcome = r->plan->options->outcome;
    const driver *first = first_driver(r, false), *of_column = first_driver(r, true);
    if (first)
        tell_driver(&headline, r, first);
    else
        cm_say(&headline, "Nothing %s.", outcome ? "else goes with the outcome" : "goes with slow cases");
    if (of_column && of_column != first)
        tell_driver(&headline, r, of_column);
    tell_restatements(&headline, r);
    json_t *left_out = tell_left_out(&headline, r);
    cm_say(&headline, "These are associations, not causes.");
    const cm_json_member members[] = {
        {"says", headline.sentences},
        {"outcome", outcome ? cm_page_name_value(cm_text_of(outcome)) : json_null()},
        {"outcomes", cm_json_count(r->all.outcomes)},
        {"rows", rows_json(r)},
        {"count", cm_json_count(r->count)},
        {"leftOut", left_out},
    };
    return cm_json_object(members, CM_COUNT_OF(members));
}

static bool finish(void *state, const cm_analysis_plan *plan, cm_answer *answer, cm_error *err)
{
    tally *t = state;
    if (!cm_case_counts_finish(&t->counts, answer->space, err))
        return false;
    cm_table *table = cm_answer_add_table(answer, &form, err);
    if (plan->space.team->rank == 0 && answer->totals.cases) {
        ranking r = {plan, t, .all = t->counts.all};
        rank_drivers(&r, err);
        add_rows(&r, table, err);
        cm_answer_add_section(answer, "drivers", section_of(&r, answer, err), err);
        free(r.items);
    }
    return cm_table_collect(table, plan->space.team, err);
}

const cm_analysis cm_analysis_drivers = {
    .tables = {"drivers"},
    .is_asked = is_asked,
    .parts = CM_HAS_CELLS,
    .measures = CM_MEASURE_SPANS,
    .reserve = reserve,
    .size = sizeof(tally),
    .open = open_tally,
    .add = add,
    .finish = finish,
    .close = close_tally,
};
