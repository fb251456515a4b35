/* One file's columns, with the parts that they play. */
#pragma once

#include "formats/columns/columns.h"
#include "formats/source.h"

/* A view, valid while the source is open. */
typedef struct {
    const cm_source *source;
    const cm_header *header;
    cm_columns columns;
    bool traced; /* each XES trace is a case of its own, whatever its name */
    bool typed;  /* columns that the source holds as times do not pass through text */
    /* Its times are as `convert` wrote them, and --time-format speaks of the other files. */
    bool iso_times;
} cm_layout;

/* Whether a file is a converted log, and the job names other logs too, or a folder. Then the options that
 * describe a file are meant for the others. */
bool cm_is_converted_among_others(const cm_source *source, const cm_options *options);

bool cm_layout_find(const cm_source *source, const cm_options *options, cm_layout *layout, cm_error *err);

static inline const cm_role_columns *cm_layout_role(const cm_layout *layout, cm_role role)
{
    return &layout->columns.roles[role];
}

/* Whether a column alone plays a role. */
static inline bool cm_layout_is(const cm_layout *layout, cm_role role, size_t column)
{
    return cm_layout_role(layout, role)->count == 1 && cm_layout_role(layout, role)->columns[0] == column;
}

/* Whether a role's one column is taken as times. */
static inline bool cm_layout_has_times(const cm_layout *layout, cm_role role)
{
    const cm_role_columns *columns = cm_layout_role(layout, role);
    return layout->typed && columns->count == 1 && layout->source->holds_times[columns->columns[0]];
}

/* Whether a role was given to a column on the mere chance that it turns up, which is not worth telling. */
static inline bool cm_layout_is_presumed(const cm_layout *layout, cm_role role)
{
    const cm_role_columns *columns = cm_layout_role(layout, role);
    return columns->count == 1 && columns->columns[0] < layout->source->header.count &&
           layout->source->unseen && layout->source->unseen[columns->columns[0]];
}

/* The header of the `part`th column that plays a role. */
static inline cm_text cm_layout_name(const cm_layout *layout, cm_role role, size_t part)
{
    return cm_header_name(layout->header, cm_layout_role(layout, role)->columns[part]);
}
