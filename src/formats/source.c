#include "formats/source.h"

#include "formats/folder/partition.h"
#include "formats/table.h"

cm_source *cm_source_open(const cm_input *input, const cm_options *options, const cm_words *wanted,
                          cm_error *err)
{
    bool in_partition = input->details && input->details->partition;
    cm_source *source =
        (in_partition ? cm_partition_open : cm_format_of(input)->open)(input, options, wanted, err);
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
