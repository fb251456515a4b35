/* What the Inductive Miner tries on a sublog that has no cut. `graph` is the sublog's, unfiltered. */
#pragma once

#include "discover/cuts.h"
#include "discover/sublog.h"

/* The first activity that occurs exactly once in every trace, or CM_NO_ID. */
uint32_t cm_activity_once_per_trace(const cm_sublog *log);

/* The first activity without which there would be a cut. CM_NO_ID if there is none, and on failure. `trial`
 * is working space. */
uint32_t cm_activity_hiding_a_cut(const cm_sublog *log, const cm_follows *graph, cm_follows *trial,
                                  cm_error *err);

/* Breaks traces where they seem to start again: between an end and a start activity or, if that happens
 * nowhere, before any start activity. False if nothing was broken, and on failure. */
bool cm_break_at_restarts(cm_sublog *log, const cm_follows *graph, cm_error *err);
