/* Tells the logs among an archive's members from what else it holds. */
#pragma once

#include "formats/entries.h"

/* Examines a member and sets its fit. It fails only for what is damaged, or seems meant to be a log. */
bool cm_member_examine(cm_input_entry *member, const cm_options *options, cm_error *err);

/* Drops the members that are no log, with a notice for each archive. */
bool cm_members_choose(cm_entries *entries, const cm_options *options, cm_words *notices, cm_error *err);
