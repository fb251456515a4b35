/* Names are opaque text, so "Pay" and "pay " are two activities. That is seldom meant, and hard to see. */
#pragma once

#include "log/numbering.h"

/* Warns of the first two activities that differ only in blanks or in the case of ASCII letters. */
bool cm_warn_of_lookalikes(const cm_numbering *activities, const cm_observer *observer, cm_error *err);
