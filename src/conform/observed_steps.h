/* The log's share in ETC precision: which of the steps that a net allows after a prefix were seen. */
#pragma once

#include "model/variants.h"

/* Sums, over the distinct prefixes, the cases that go on times the distinct next steps that the net can do.
 * `replayed` is the length of each variant's longest prefix that it can do. Activities with one label are
 * one step. */
bool cm_count_observed_steps(const cm_variant_log *log, const uint32_t *label_of, const uint64_t *replayed,
                             cm_sum *sum, cm_error *err);
