/* XES has no header, so one is made: the standard keys, those near the start of the file, and those asked
 * for. */

#include "formats/columns/columns.h"
#include "formats/columns/column_names.h"
#include "formats/xes/reader.h"
#include "log/exported.h"
#include "options/words.h"
#include "time/parse.h"

#define TRACE_PREFIX "case:"
#define TIME_KEY "time:timestamp"
#define SURVEY_STEP (256 * CM_KIB)
/* How far to look before concluding that events have no times, or that a key belongs to traces alone. */
#define LONG_LOOK (8 * CM_MIB)

static const char *const standard_event_keys[] = {"concept:name", TIME_KEY, "org:resource",
                                                  "lifecycle:transition", "concept:instance"};

struct cm_xes_survey {
    cm_words wanted;
    uint64_t all_keys_before; /* from this offset on, only wanted keys are noted */
    bool dated;               /* an event has a time */
    cm_dictionary undated;    /* keys that were found not to hold one */
};

static bool has_trace_prefix(cm_text name)
{
    return cm_text_starts_with_folded(name, cm_text_of(TRACE_PREFIX));
}

static cm_text without_trace_prefix(cm_text name)
{
    size_t length = has_trace_prefix(name) ? strlen(TRACE_PREFIX) : 0;
    return cm_text_after(name, length);
}

static cm_text wanted_name(const cm_xes_survey *survey, size_t i)
{
    return cm_text_trim(cm_text_of(survey->wanted.items[i]));
}

static bool answers_to(cm_xes_scope scope, cm_text key, cm_text name)
{
    return cm_text_equal_folded(cm_text_trim(key),
                                scope == CM_XES_OF_TRACE ? without_trace_prefix(name) : name);
}

static uint32_t key_named(const cm_xes_reader *reader, cm_xes_scope scope, cm_text name)
{
    const cm_dictionary *keys = &reader->keys[scope];
    uint32_t found = cm_dictionary_find(keys, name);
    for (uint32_t key = 0; found == CM_NO_ID && key < keys->count; key++)
        if (answers_to(scope, cm_dictionary_text(keys, key), name))
            found = key;
    return found;
}

/* Not every writer makes a <date> of the time. A vague name, or a number, must also read as one. */
static bool is_named_time(const cm_xes_tag *tag, const cm_options *options)
{
    const cm_name_reading name = cm_name_read(tag->key);
    if (!name.match || name.meaning < CM_MEANS_TIME || name.meaning > CM_MEANS_END)
        return false;
    return (name.match >= CM_MATCH_USUAL && tag->kind == CM_XES_STRING) ||
           cm_time_parse(&(cm_time_rules){.format = options->time_format}, tag->value, &(cm_time){0}) <
               CM_TIME_EMPTY;
}

static bool is_first_time(cm_xes_reader *reader, const cm_xes_tag *tag, cm_error *err)
{
    cm_dictionary *undated = &reader->survey->undated;
    const size_t known = undated->count;
    if (reader->survey->dated)
        return false;
    return tag->kind == CM_XES_DATE ||
           (!cm_time_is_placeholder(tag->value) && known < CM_MAX_COLUMNS &&
            cm_dictionary_add(undated, tag->key, err) == known && is_named_time(tag, reader->options));
}

bool cm_xes_survey_note(cm_xes_reader *reader, cm_xes_scope scope, const cm_xes_tag *tag, cm_error *err)
{
    cm_xes_survey *survey = reader->survey;
    bool noted = tag->offset < survey->all_keys_before;
    if (scope == CM_XES_OF_EVENT &&
        (cm_text_equal(tag->key, cm_text_of(TIME_KEY)) || is_first_time(reader, tag, err)))
        noted = survey->dated = true;
    for (size_t i = 0; !noted && i < survey->wanted.count; i++)
        noted = answers_to(scope, tag->key, wanted_name(survey, i));
    if (noted && cm_dictionary_add(&reader->keys[scope], tag->key, err) == CM_NO_ID)
        return false;
    size_t count = reader->keys[CM_XES_OF_EVENT].count + reader->keys[CM_XES_OF_TRACE].count;
    return count <= CM_MAX_COLUMNS || cm_xes_fail(reader, tag->line, err,
                                                  "the file has more different keys than the limit of %d "
                                                  "columns; name those you need with --keep",
                                                  CM_MAX_COLUMNS);
}

/* The standard keys are columns in any case. */
static bool needs_no_search(cm_text name)
{
    for (size_t i = 0; i < CM_COUNT_OF(standard_event_keys); i++)
        if (cm_text_equal_folded(name, cm_text_of(standard_event_keys[i])))
            return true;
    return cm_text_equal_folded(name, cm_text_of(TRACE_PREFIX "concept:name"));
}

static bool survey_is_done(const cm_xes_reader *reader)
{
    const cm_xes_survey *survey = reader->survey;
    bool looked_long = reader->offset - reader->first_trace >= LONG_LOOK;
    if (reader->offset < survey->all_keys_before ||
        !(survey->dated || looked_long || reader->options->no_time))
        return false;
    for (size_t i = 0; i < survey->wanted.count; i++) {
        cm_text name = wanted_name(survey, i);
        bool of_traces = key_named(reader, CM_XES_OF_TRACE, name) != CM_NO_ID;
        if (needs_no_search(name) || key_named(reader, CM_XES_OF_EVENT, name) != CM_NO_ID ||
            (of_traces && has_trace_prefix(name)))
            continue;
        /* A name that is nowhere to be seen may be a joined table's, and `inspect` has no time to search. */
        if (!looked_long ||
            !(of_traces || reader->options->join_count || reader->options->command == CM_INSPECT))
            return false;
    }
    return true;
}

static bool add_column(cm_xes_reader *reader, cm_text name, uint32_t event_key, uint32_t trace_key,
                       cm_error *err)
{
    size_t column = reader->source.header.count;
    if (!CM_RESERVE(reader->origins, reader->origins_capacity, column + 1, err))
        return false;
    reader->origins[column] = (cm_xes_origin){{[CM_XES_OF_EVENT] = event_key, [CM_XES_OF_TRACE] = trace_key}};
    return cm_header_add(&reader->source.header, name, err);
}

/* A standard key that the file does not show gives way to a usual one that it does, such as "Resource". */
static bool is_replaced(const cm_xes_reader *reader, cm_text standard, size_t seen_count)
{
    const cm_dictionary *keys = &reader->keys[CM_XES_OF_EVENT];
    if (cm_dictionary_find(keys, standard) != CM_NO_ID)
        return false;
    for (size_t i = 0; i < reader->survey->wanted.count; i++)
        if (cm_text_equal_folded(wanted_name(reader->survey, i), standard))
            return false;
    cm_meaning meaning = cm_name_read(standard).meaning;
    bool exported = cm_dictionary_find(keys, cm_text_of(CM_EXPORT_ORDER)) != CM_NO_ID;
    for (size_t key = 0; !exported && key < seen_count; key++) {
        cm_name_reading other = cm_name_read(cm_dictionary_text(keys, key));
        if (other.match >= CM_MATCH_USUAL && other.meaning == meaning)
            return true;
    }
    return meaning == CM_MEANS_TIME;
}

static bool add_standard_columns(cm_xes_reader *reader, cm_error *err)
{
    size_t seen_count = reader->keys[CM_XES_OF_EVENT].count;
    uint32_t key = cm_dictionary_add(&reader->keys[CM_XES_OF_TRACE], cm_text_of("concept:name"), err);
    if (key == CM_NO_ID || !add_column(reader, cm_text_of(TRACE_PREFIX "concept:name"), CM_NO_ID, key, err))
        return false;
    for (size_t i = 0; i < CM_COUNT_OF(standard_event_keys); i++) {
        cm_text name = cm_text_of(standard_event_keys[i]);
        if (is_replaced(reader, name, seen_count))
            continue;
        key = cm_dictionary_add(&reader->keys[CM_XES_OF_EVENT], name, err);
        if (key == CM_NO_ID || !add_column(reader, name, key, CM_NO_ID, err))
            return false;
    }
    return true;
}

static bool is_among_first(const cm_xes_reader *reader, size_t count, cm_xes_scope scope, uint32_t key)
{
    for (size_t column = 0; column < count; column++)
        if (reader->origins[column].key[scope] == key)
            return true;
    return false;
}

static bool add_seen_columns(cm_xes_reader *reader, cm_error *err)
{
    size_t standard_count = reader->source.header.count;
    const cm_dictionary *event_keys = &reader->keys[CM_XES_OF_EVENT],
                        *trace_keys = &reader->keys[CM_XES_OF_TRACE];
    bool ok = true;
    for (uint32_t key = 0; ok && key < event_keys->count; key++) {
        cm_text name = cm_dictionary_text(event_keys, key);
        /* Logs made from tables repeat a trace's attributes in its events, prefix and all. */
        bool repeats =
            has_trace_prefix(name) && cm_dictionary_find(trace_keys, without_trace_prefix(name)) != CM_NO_ID;
        ok = repeats || is_among_first(reader, standard_count, CM_XES_OF_EVENT, key) ||
             add_column(reader, name, key, CM_NO_ID, err);
    }
    for (uint32_t key = 0; ok && key < trace_keys->count; key++) {
        cm_text own = cm_dictionary_text(trace_keys, key);
        cm_buffer *name = &reader->scratch;
        name->length = 0;
        ok = is_among_first(reader, standard_count, CM_XES_OF_TRACE, key) ||
             (cm_buffer_print(name, err, TRACE_PREFIX "%.*s", (int)own.length, own.bytes) &&
              add_column(reader, cm_buffer_text(name), CM_NO_ID, key, err));
    }
    return ok;
}

/* A trace's key may be named without its prefix where no event has it. It becomes an event key too, so that
 * an event that has it after all is noticed. */
static bool add_unprefixed_columns(cm_xes_reader *reader, cm_error *err)
{
    for (size_t i = 0; i < reader->survey->wanted.count; i++) {
        cm_text name = wanted_name(reader->survey, i);
        uint32_t trace_key = key_named(reader, CM_XES_OF_TRACE, name);
        if (trace_key == CM_NO_ID || has_trace_prefix(name) ||
            key_named(reader, CM_XES_OF_EVENT, name) != CM_NO_ID)
            continue;
        cm_text own = cm_dictionary_text(&reader->keys[CM_XES_OF_TRACE], trace_key);
        uint32_t event_key = cm_dictionary_add(&reader->keys[CM_XES_OF_EVENT], own, err);
        if (event_key == CM_NO_ID || !add_column(reader, own, event_key, trace_key, err))
            return false;
        reader->source.alias_count++;
    }
    return true;
}

static bool index_columns(cm_xes_reader *reader, cm_error *err)
{
    reader->column_of_event_key = cm_allocate(reader->keys[CM_XES_OF_EVENT].count, sizeof(uint32_t), err);
    reader->pending.trace_cells = cm_allocate(reader->keys[CM_XES_OF_TRACE].count, sizeof(cm_text), err);
    if (!reader->column_of_event_key || !reader->pending.trace_cells)
        return false;
    for (uint32_t column = 0; column < reader->source.header.count; column++)
        if (reader->origins[column].key[CM_XES_OF_EVENT] != CM_NO_ID)
            reader->column_of_event_key[reader->origins[column].key[CM_XES_OF_EVENT]] = column;
    return true;
}

/* `seen` counts the keys that the survey met, which come before the standard ones that were added. */
static bool mark_unseen_columns(cm_xes_reader *reader, const size_t seen[CM_XES_SCOPES], cm_error *err)
{
    reader->source.unseen = reader->unseen = cm_allocate(reader->source.header.count, sizeof(bool), err);
    for (size_t column = 0; reader->unseen && column < reader->source.header.count; column++) {
        const uint32_t *key = reader->origins[column].key;
        reader->unseen[column] =
            key[CM_XES_OF_EVENT] >= seen[CM_XES_OF_EVENT] && key[CM_XES_OF_TRACE] >= seen[CM_XES_OF_TRACE];
    }
    return reader->unseen != NULL;
}

bool cm_xes_find_columns(cm_xes_reader *reader, const cm_words *wanted, cm_error *err)
{
    const cm_options *options = reader->options;
    bool keeps_all = cm_columns_all_wanted(options);
    cm_xes_survey survey = {.all_keys_before = keeps_all ? UINT64_MAX : reader->first_trace + SURVEY_STEP};
    reader->survey = &survey;
    bool ok = cm_columns_wanted(options, wanted, &survey.wanted, err);
    while (ok && !reader->at_end && !survey_is_done(reader))
        ok = cm_xes_read_until(reader, reader->offset + SURVEY_STEP, err);
    reader->source.untimed = !survey.dated && options->time_columns.count == 0;
    reader->lacks_times = reader->source.untimed && !options->no_time;
    const size_t seen[] = {reader->keys[CM_XES_OF_EVENT].count, reader->keys[CM_XES_OF_TRACE].count};
    ok = ok && add_standard_columns(reader, err) && add_seen_columns(reader, err) &&
         add_unprefixed_columns(reader, err) && index_columns(reader, err) &&
         mark_unseen_columns(reader, seen, err);
    reader->survey = NULL;
    cm_words_free(&survey.wanted);
    cm_dictionary_free(&survey.undated);
    return ok;
}
