#include "formats/source.h"

#include "formats/columns/columns.h"
#include "formats/csv/code_page.h"
#include "formats/csv/exported.h"
#include "formats/event_store/event_store.h"

static cm_source *open_csv(const cm_input *input, const cm_options *options, cm_error *err)
{
    cm_source *source = cm_csv_source_open(input, options, err);
    if (source && input->facts.code_page)
        source = cm_code_page_source(source, options->encoding, err);
    if (source && cm_header_exported(&source->header, source->header.count) == CM_EXPORTED_TABLE)
        source = cm_exported_source(source, options, err);
    return source;
}

static cm_source *open_by_format(const cm_input *input, const cm_options *options, const cm_words *wanted,
                                 cm_error *err)
{
    if (input->facts.format == CM_FORMAT_XES)
        return cm_xes_open(input, options, wanted, err);
    return input->facts.format == CM_FORMAT_STORE ? cm_event_store_source(input, options, err)
                                                  : open_csv(input, options, err);
}

cm_source *cm_source_open(const cm_input *input, const cm_options *options, const cm_words *wanted,
                          cm_error *err)
{
    cm_source *source = open_by_format(input, options, wanted, err);
    if (!source || !input->added || cm_header_widen(&source->header, input->added, &source->widened, err))
        return source;
    cm_source_close(source);
    return NULL;
}

void cm_source_close(cm_source *source)
{
    if (!source)
        return;
    cm_header_free(&source->widened);
    source->close(source);
}
