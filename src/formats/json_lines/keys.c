#include "formats/json_lines/keys.h"

#include "base/varint.h"
#include "formats/columns/columns.h"

/* Exports gain keys as time goes on, so the sample reaches to the end where it can. */
#define SAMPLED_START (512 * CM_KIB)
#define SPOTS 16
#define SPOT (32 * CM_KIB)
#define SEARCH_STEP (256 * CM_KIB)
/* How far to search for a name that may be a joined table's, or when `inspect` has no time for more. */
#define LONG_LOOK (8 * CM_MIB)

void cm_json_keys_free(cm_json_keys *keys)
{
    cm_dictionary_free(&keys->names);
    cm_buffer_free(&keys->kinds);
    *keys = (cm_json_keys){0};
}

static bool add_key(cm_json_keys *keys, cm_text name, unsigned kinds, cm_error *err)
{
    const uint32_t key = cm_dictionary_add(&keys->names, name, err);
    if (key == CM_NO_ID || (key == keys->kinds.length && !cm_buffer_append(&keys->kinds, "", 1, err)))
        return false;
    keys->kinds.bytes[key] = (char)((unsigned)keys->kinds.bytes[key] | kinds);
    return true;
}

/* A line's members are held back until it has proved to be an object. */
typedef struct {
    cm_buffer members;
    cm_error *err;
} surveyor;

static void start_line(void *context)
{
    ((surveyor *)context)->members.length = 0;
}

static bool note_member(void *context, cm_text key, cm_json_kind kind, cm_text value)
{
    surveyor *s = context;
    const bool is_null = kind == CM_JSON_TEXT && value.length == 0;
    const unsigned kinds = is_null ? 0 : 1U << (kind == CM_JSON_REAL ? CM_JSON_TEXT : kind);
    return cm_varint_append(&s->members, kinds, s->err) && cm_counted_append(&s->members, key, s->err);
}

static bool add_members(cm_json_keys *keys, cm_text members, cm_error *err)
{
    for (const char *at = members.bytes;
         (size_t)(at - members.bytes) < members.length && keys->names.count <= CM_MAX_COLUMNS;) {
        const unsigned kinds = (unsigned)cm_varint_take(&at);
        if (!add_key(keys, cm_counted_take(&at), kinds, err))
            return false;
    }
    return true;
}

static bool survey_line(cm_json_keys *keys, surveyor *s, cm_text line)
{
    const cm_line_verdict verdict =
        cm_json_object_read(line, false, (cm_member_sink){start_line, note_member, s}, &(size_t){0}, s->err);
    keys->malformed_at_start += verdict == CM_LINE_MALFORMED && keys->objects == 0;
    keys->starts_huge |= verdict == CM_LINE_MANY_VALUES && keys->objects == 0;
    keys->objects += verdict == CM_LINE_OBJECT;
    return cm_ok(s->err) &&
           (verdict != CM_LINE_OBJECT || add_members(keys, cm_buffer_text(&s->members), s->err));
}

/* False if the survey cannot go on after these lines. */
static bool survey_until(cm_json_keys *keys, cm_lines *lines, uint64_t limit, cm_error *err)
{
    surveyor s = {.err = err};
    cm_error fault = {0};
    bool goes_on = true;
    for (cm_line line; goes_on && cm_lines_position(lines) < limit;)
        goes_on = cm_lines_next(lines, &line, &fault) && survey_line(keys, &s, line.text) &&
                  !cm_lines_at_end(lines) && keys->names.count <= CM_MAX_COLUMNS;
    keys->starts_huge |= lines->too_long && keys->objects == 0;
    if (!cm_ok(&fault) && !lines->too_long)
        cm_error_set(err, fault.status, "%s", fault.message);
    cm_buffer_free(&s.members);
    return goes_on;
}

static void survey_on(cm_json_keys *keys, cm_lines *lines, uint64_t limit, cm_error *err)
{
    cm_lines_seek(lines, keys->surveyed);
    keys->surveyed = survey_until(keys, lines, limit, err) ? cm_lines_position(lines) : UINT64_MAX;
}

bool cm_json_keys_sample(cm_json_keys *keys, cm_lines *lines, const cm_input_facts *facts,
                         const cm_options *options, cm_error *err)
{
    survey_on(keys, lines, SAMPLED_START, err);
    if (keys->surveyed == UINT64_MAX || keys->malformed_at_start > 1)
        return cm_ok(err);
    if (cm_columns_all_wanted(options) || !facts->sliced) {
        survey_on(keys, lines, cm_columns_all_wanted(options) ? UINT64_MAX : SAMPLED_START + SPOTS * SPOT,
                  err);
        return cm_ok(err);
    }
    const uint64_t rest = facts->decoded_size - keys->surveyed;
    for (uint64_t spot = 1; spot <= SPOTS && cm_ok(err); spot++) {
        const uint64_t end = keys->surveyed + rest * spot / SPOTS;
        if (cm_lines_seek_next(lines, end - CM_MIN(SPOT, rest / SPOTS + 1), end, err))
            survey_until(keys, lines, end, err);
    }
    return cm_ok(err);
}

static bool has_key(const cm_json_keys *keys, const char *name)
{
    for (size_t key = 0; key < keys->names.count; key++)
        if (cm_text_same_name(cm_dictionary_text(&keys->names, key), cm_text_of(name)))
            return true;
    return name[strspn(name, "0123456789")] == '\0'; /* a position */
}

bool cm_json_keys_search(cm_json_keys *keys, cm_lines *lines, const cm_words *wanted,
                         const cm_options *options, cm_error *err)
{
    const uint64_t limit = options->join_count || options->command == CM_INSPECT ? LONG_LOOK : UINT64_MAX;
    for (size_t i = 0; i < wanted->count; i++)
        while (cm_ok(err) && keys->surveyed < limit && !has_key(keys, wanted->items[i]))
            survey_on(keys, lines, keys->surveyed + SEARCH_STEP, err);
    return cm_ok(err);
}

bool cm_json_keys_pack(const cm_json_keys *keys, cm_buffer *packed, cm_error *err)
{
    cm_varint_append(packed, keys->surveyed, err);
    for (size_t key = 0; key < keys->names.count && cm_ok(err); key++)
        if (cm_varint_append(packed, (uint64_t)keys->kinds.bytes[key], err))
            cm_counted_append(packed, cm_dictionary_text(&keys->names, key), err);
    return cm_ok(err);
}

bool cm_json_keys_unpack(cm_json_keys *keys, cm_text packed, cm_error *err)
{
    const char *at = packed.bytes;
    keys->surveyed = cm_varint_take(&at);
    return add_members(keys, cm_text_after(packed, (size_t)(at - packed.bytes)), err);
}
