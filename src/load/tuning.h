/* The sizes that the user left to the job. They change no result. Neither call is collective, but both give
 * the same on every rank. */
#pragma once

#include "formats/files.h"
#include "job/job.h"

/* Input bytes per rank and round. */
uint64_t cm_choose_chunk(const cm_job *job, const cm_files *files);

/* On each rank. */
uint32_t cm_choose_buckets(const cm_job *job, const cm_files *files);
