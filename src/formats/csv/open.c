#include "formats/csv/open.h"

#include "files/stream.h"
#include "formats/columns/layout.h"
#include "formats/csv/code_page.h"
#include "formats/csv/exported.h"

bool cm_csv_examine(cm_input *input, const cm_options *options, cm_error *err)
{
    (void)err;
    input->facts.code_page =
        cm_encoding_needs_recoding(options->encoding) && cm_is_code_page(options->encoding);
    return true;
}

cm_source *cm_csv_file_open(const cm_input *input, const cm_options *options, const cm_words *wanted,
                            cm_error *err)
{
    (void)wanted;
    cm_source *source = cm_csv_source_open(input, options, err);
    if (source && input->facts.code_page && !cm_is_converted_among_others(source, options))
        source = cm_code_page_source(source, options->encoding, err);
    if (source && cm_header_exported(&source->header, source->header.count) == CM_EXPORTED_TABLE)
        source = cm_exported_source(source, options, err);
    return source;
}
