#include "formats/columns/fit.h"
#include "formats/json_lines/json_lines.h"
#include "formats/json_lines/keys.h"
#include "formats/signature.h"

static bool has_lists(const cm_json_keys *keys)
{
    for (size_t key = 0; key < keys->names.count; key++)
        if (cm_json_key_has_lists(keys, key))
            return true;
    return false;
}

static bool fits(const cm_input *input, const cm_options *options, cm_error *err)
{
    cm_source *source = cm_json_lines_open(input, options, NULL, err);
    const bool found = source && cm_header_fit(&source->header, options, false) == CM_FITS;
    cm_source_close(source);
    return found;
}

/* A document spans lines, or has all of its events in one, or is an archive's manifest. */
static bool is_other_json(const cm_json_keys *keys, const cm_input *input, const cm_options *options,
                          cm_error *err)
{
    if (keys->malformed_at_start > 1 || keys->starts_huge)
        return true;
    return keys->objects == 1 && (has_lists(keys) || input->facts.origin.depth) && !fits(input, options, err);
}

bool cm_json_lines_examine(cm_input *input, const cm_options *options, cm_error *err)
{
    cm_lines lines;
    cm_json_keys keys = {0};
    cm_input_facts facts = input->facts;
    facts.sliced &= !cm_encoding_needs_recoding(options->encoding);
    if (cm_lines_open(&lines, input, options, err) &&
        cm_json_keys_sample(&keys, &lines, &facts, options, err) &&
        cm_json_keys_pack(&keys, &input->details->notes, err))
        input->facts.foreign = is_other_json(&keys, input, options, err);
    if (input->facts.foreign)
        cm_error_set(err, CM_FAILED,
                     CM_OTHER_JSON
                     " (with the key of its list in place of events, or just . if its objects span lines)",
                     input->path, ".events[]");
    else if (keys.names.count == 0 && (keys.objects == 0 || keys.surveyed != UINT64_MAX))
        cm_error_set(err, CM_FAILED,
                     "%s starts as JSON Lines, but has no whole object in UTF-8 with a key there; it may be "
                     "cut off, end its lines with CR alone, or need --encoding",
                     input->path);
    cm_json_keys_free(&keys);
    cm_lines_close(&lines);
    return cm_ok(err);
}
