#include "analyses/traits/group.h"

#include "analyses/headline.h"

#include "base/decimal.h"
#include "base/notify.h"
#include "base/varint.h"
#include "exchange/collect.h"
#include "options/bands.h"

enum { NO_NUMBER, AMBIGUOUS }; /* the kinds of misfit */

bool cm_grouper_init(cm_grouper *grouper, const char *option, const cm_grouping_option *asked,
                     const cm_schema *schema, cm_error *err)
{
    *grouper = (cm_grouper){.name = asked->column, .bands = asked->bands.written ? &asked->bands : NULL};
    grouper->column = cm_schema_require(schema, asked->column, option, err);
    return grouper->column != CM_NO_ID;
}

void cm_grouper_free(cm_grouper *grouper)
{
    cm_buffer_free(&grouper->values.open);
    cm_buffer_free(&grouper->examples[NO_NUMBER]);
    cm_buffer_free(&grouper->examples[AMBIGUOUS]);
}

/* The least does not depend on which rank saw which case. */
static void keep_least(cm_buffer *example, cm_text value, cm_error *err)
{
    value.length = CM_MIN(value.length, sizeof(cm_shown));
    if (example->length && cm_text_compare(cm_buffer_text(example), value) <= 0)
        return;
    example->length = 0;
    cm_buffer_append(example, value.bytes, value.length, err);
}

size_t cm_grouper_band(cm_grouper *grouper, cm_text value, cm_error *err)
{
    cm_sum number;
    const bool is_number = cm_decimal_rank(value, &number);
    if (is_number ? cm_decimal_is_ambiguous(value) : value.length > 0) {
        const size_t kind = is_number ? AMBIGUOUS : NO_NUMBER;
        grouper->misfits[kind]++;
        keep_least(&grouper->examples[kind], value, err);
    }
    grouper->numbers += is_number;
    return is_number ? cm_band_of(grouper->bands, number) : grouper->bands->names.count;
}

static bool share_example(cm_buffer *example, const cm_team *team, cm_error *err)
{
    cm_buffer all = {0};
    if (example->length)
        cm_counted_append(&all, cm_buffer_text(example), err);
    if (cm_collect_everywhere(team, &all, err))
        for (const char *at = all.bytes; (size_t)(at - all.bytes) < all.length;)
            keep_least(example, cm_counted_take(&at), err);
    cm_buffer_free(&all);
    return cm_team_agree(team, err);
}

bool cm_grouper_remark(cm_grouper *grouper, const cm_team *team, const cm_observer *observer, cm_error *err)
{
    if (!grouper->bands)
        return cm_team_agree(team, err);
    cm_team_sum(team, &grouper->numbers, 1);
    cm_team_sum(team, grouper->misfits, CM_COUNT_OF(grouper->misfits));
    if (!share_example(&grouper->examples[NO_NUMBER], team, err) ||
        !share_example(&grouper->examples[AMBIGUOUS], team, err))
        return false;
    const cm_shown column = cm_show(cm_text_of(grouper->name)),
                   text = cm_show(cm_buffer_text(&grouper->examples[NO_NUMBER]));
    if (grouper->misfits[NO_NUMBER] && !grouper->numbers)
        return cm_fail(err,
                       "--bands needs plain numbers such as 1250.5, but column %s holds texts such as %s",
                       column.text, text.text);
    if (grouper->misfits[NO_NUMBER])
        cm_notify(observer,
                  "warning: --bands: in %s, column %s holds no plain number but a text such as %s; they are "
                  "in the group with the empty name",
                  cm_show_cases(grouper->misfits[NO_NUMBER]).text, column.text, text.text);
    if (grouper->misfits[AMBIGUOUS])
        cm_notify(observer,
                  "warning: --bands takes the comma in %s for a decimal point; if it marks thousands, export "
                  "column %s without it",
                  cm_show(cm_buffer_text(&grouper->examples[AMBIGUOUS])).text, column.text);
    return true;
}
