#include "read/source.h"

#include "read/code_page.h"

static cm_source *open_by_format(const cm_input *input, const cm_options *options, const cm_words *wanted,
                                 cm_error *err)
{
    if (input->facts.format == CM_FORMAT_XES)
        return cm_xes_open(input, options, wanted, err);
    if (input->facts.format == CM_FORMAT_CSV) {
        cm_source *source = cm_csv_source_open(input, options, err);
        return source && input->facts.code_page ? cm_code_page_source(source, options->encoding, err)
                                                : source;
    }
    cm_error_set(err, CM_FAILED, "%s is an HDF5 file, which this build cannot read", input->path);
    return NULL;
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
