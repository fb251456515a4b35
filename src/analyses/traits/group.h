/* The group of a case: its value in a column, or the band that this lies in. */
#pragma once

#include "analyses/measure.h"
#include "exchange/team.h"
#include "options/options.h"

/* Zeroed can be freed. */
typedef struct {
    const char *name; /* the COL */
    uint32_t column;
    const cm_bands *bands; /* or NULL */
    cm_case_values values;

    /* With bands, of the cases whose group was asked for: those whose value is a number, those with another
     * text, and those with a number like 1,250. Of the last two, the least value is kept as an example. */
    uint64_t numbers, misfits[2];
    cm_buffer examples[2];
} cm_grouper;

/* Borrows the option. `option` is blamed for a column that the log lacks. */
bool cm_grouper_init(cm_grouper *grouper, const char *option, const cm_grouping_option *asked,
                     const cm_schema *schema, cm_error *err);
void cm_grouper_free(cm_grouper *grouper);

/* Must see every block. */
static inline bool cm_grouper_watch(cm_grouper *grouper, const cm_block *block, cm_error *err)
{
    return cm_case_values_watch(&grouper->values, block, grouper->column, err);
}

/* Of a case in the block that was watched last, as far as it was seen. */
static inline cm_text cm_grouper_value(const cm_grouper *grouper, const cm_block *block, size_t index)
{
    return cm_case_value(&grouper->values, block, grouper->column, index);
}

/* With bands: the index of a value's band. What is no number comes after them all. */
size_t cm_grouper_band(cm_grouper *grouper, cm_text value, cm_error *err);

static inline cm_text cm_band_text(const cm_bands *bands, size_t band)
{
    return cm_text_of(band < bands->names.count ? bands->names.items[band] : "");
}

/* The name of a value's group. It is not padded. */
static inline cm_text cm_grouper_name(cm_grouper *grouper, cm_text value, cm_error *err)
{
    return grouper->bands ? cm_band_text(grouper->bands, cm_grouper_band(grouper, value, err)) : value;
}

/* Collective, after the last case: tells of values that fit no band, and fails if none did. */
bool cm_grouper_remark(cm_grouper *grouper, const cm_team *team, const cm_observer *observer, cm_error *err);
