/* Undoes what `convert` did to a log in writing it as CSV. */
#pragma once

#include "formats/source.h"

/* Takes over a CSV source whose header is CM_EXPORTED_TABLE. Its names and cells lose their guards, and it
 * has no times if its first row has none. Closes `written` on failure. */
cm_source *cm_exported_source(cm_source *written, const cm_options *options, cm_error *err);
