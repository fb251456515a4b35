#include "base/number.h"
#include "convert/text_file.h"
#include "files/escape.h"
#include "log/exported.h"
#include "time/format.h"

#define TRACE_PREFIX "case:"
#define EXTENSION(name, prefix)                                                                      \
    "\t<extension name=\"" name "\" prefix=\"" prefix "\" uri=\"http://www.xes-standard.org/" prefix \
    ".xesext\"/>\n"
#define GLOBAL_NAME(scope)                                              \
    "\t<global scope=\"" scope "\">\n\t\t<string key=\"concept:name\" " \
    "value=\"__INVALID__\"/>\n\t</global>\n"

static void put_head(cm_text_file *out)
{
    cm_text_file_put(
        out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
             "<log xes.version=\"1849.2016\" xes.features=\"\" xmlns=\"http://www.xes-standard.org/\">\n");
    cm_text_file_put(out, EXTENSION("Concept", "concept"));
    cm_text_file_put(out, EXTENSION("Time", "time"));
    cm_text_file_put(out, EXTENSION("Organizational", "org"));
    cm_text_file_put(out, EXTENSION("Lifecycle", "lifecycle"));
    /* A classifier may use only keys that are global, which is a promise that every event has them. */
    cm_text_file_put(out, GLOBAL_NAME("trace") GLOBAL_NAME("event"));
    cm_text_file_put(out, "\t<classifier name=\"Activity\" keys=\"concept:name\"/>\n");
}

/* An attribute of the row's trace or event, as `indent` shows. */
typedef struct {
    cm_text_file *out;
    const cm_export_row *row;
    const char *indent;
} element;

static void put_attribute(const element *in, const char *type, cm_text key, cm_text value)
{
    cm_text_file *out = in->out;
    if (!cm_xml_can_hold(key) || !cm_xml_can_hold(value))
        cm_error_set(
            out->err, CM_FAILED,
            "XES cannot hold the control character in %s = %s of case %s; convert to .csv or .h5, or name "
            "the further columns that you need with --keep",
            cm_show(key).text, cm_show(value).text, cm_show(in->row->id).text);
    cm_text_file_put(out, in->indent);
    cm_text_file_put(out, type);
    cm_text_file_put(out, " key=\"");
    cm_escape_xml(&out->text, key, out->err);
    cm_text_file_put(out, "\" value=\"");
    cm_escape_xml(&out->text, value, out->err);
    cm_text_file_put(out, "\"/>\n");
}

static void put_time(const element *in, const char *key, cm_time time)
{
    char text[CM_ISO_TIME_SIZE];
    put_attribute(in, "date", cm_text_of(key), (cm_text){text, cm_time_format(time, text)});
}

/* The extensions that the head declares make strings of these keys, however their values look. */
static bool is_string_by_extension(cm_text key)
{
    return cm_text_starts_with(key, "concept:") || cm_text_starts_with(key, "org:") ||
           cm_text_starts_with(key, "lifecycle:");
}

/* A date in a log without times would be taken for a sign that it has them. */
static const char *type_of(cm_text key, const cm_column_traits *column, bool timed)
{
    return is_string_by_extension(key)  ? "string"
           : !column->not_integer       ? "int"
           : !column->not_number        ? "float"
           : !column->not_boolean       ? "boolean"
           : !column->not_date && timed ? "date"
                                        : "string";
}

/* A column belongs to the traces if its name says so, and it has one value in each. */
static void put_further(const element *in, bool of_trace)
{
    const cm_export *export = in->out->export;
    const size_t prefix = strlen(TRACE_PREFIX);
    for (const cm_export_cell *cell = in->row->cells; cell < in->row->cells + in->row->cell_count; cell++) {
        const cm_column_traits *traits = &export->traits.columns[export->carried[cell->column]];
        const cm_text name = cm_dictionary_text(&export->columns, cell->column);
        const size_t cut =
            !traits->varies && name.length > prefix && cm_text_starts_with(name, TRACE_PREFIX) ? prefix : 0;
        const cm_text key = cm_text_after(name, cut);
        if (of_trace == (cut > 0))
            put_attribute(in, type_of(key, traits, export->plan.timed), key, cell->text);
    }
}

/* A reader learns the keys from the first events, and must not miss that work rests. That column is the last.
 */
static void put_empty_suspensions(const element *in)
{
    const cm_export *export = in->out->export;
    const uint32_t suspensions = export->plan.schema->suspensions,
                   column = suspensions == CM_NO_ID ? CM_NO_ID : export->places[suspensions];
    if (column != CM_NO_ID &&
        !(in->row->cell_count && in->row->cells[in->row->cell_count - 1].column == column))
        put_attribute(in, "string", cm_dictionary_text(&export->columns, column), cm_text_of(""));
}

static void open_trace(cm_text_file *out, const cm_export_row *row)
{
    const element trace = {out, row, "\t\t<"};
    cm_text_file_put(out, "\t<trace>\n");
    put_attribute(&trace, "string", cm_text_of("concept:name"), row->id);
    put_further(&trace, true);
}

static void put_row(cm_text_file *out, const cm_export_row *row)
{
    const element event = {out, row, "\t\t\t<"};
    char place[CM_NUMBER_SIZE];
    if (row->place == 1)
        open_trace(out, row);
    cm_text_file_put(out, "\t\t<event>\n");
    put_attribute(&event, "int", cm_text_of(CM_EXPORT_ORDER),
                  (cm_text){place, cm_format_count(row->place, place)});
    if (out->export->traits.log.takes_time)
        put_time(&event, CM_EXPORT_XES_START, row->event.start);
    if (out->export->plan.timed)
        put_time(&event, "time:timestamp", row->event.end);
    put_attribute(&event, "string", cm_text_of("concept:name"), row->activity);
    if (row->resource.length)
        put_attribute(&event, "string", cm_text_of("org:resource"), row->resource);
    put_further(&event, false);
    put_empty_suspensions(&event);
    cm_text_file_put(out, row->closes ? "\t\t</event>\n\t</trace>\n" : "\t\t</event>\n");
}

bool cm_export_xes(cm_export *export, cm_error *err)
{
    return cm_export_text(export, (cm_text_format){put_head, put_row, "</log>\n"}, err);
}
