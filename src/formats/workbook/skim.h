/* expat defines what a part means, but takes two thirds of the time. Nearly all rows are plain XML: tags,
 * attributes in double quotes, and text without references. This reads those in its place, and the fuzzer
 * holds the two equal. */
#pragma once

#include "formats/workbook/part.h"

/* For a part that has just begun. Gives its handlers whole elements until one of them stops it, or something
 * is not plain. expat goes on from there, and so repeats the start of an element that was given only in part.
 */
bool cm_part_skim(cm_part *part, cm_error *err);
