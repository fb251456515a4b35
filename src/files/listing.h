/* The files that the LOG arguments stand for. */
#pragma once

#include "options/options.h"

typedef struct {
    const char *path;
    const char *partition; /* the folders named KEY=VALUE that it lies in, each with a slash after it */
    bool is_pipe;
} cm_listed_file;

/* Takes a file, whose strings are valid during the call only. */
typedef struct {
    bool (*take)(void *context, const cm_listed_file *file, cm_error *err);
    void *context;
} cm_file_sink;

/* Gives the sink each file or pipe, with folders unfolded. Warnings are appended to `notices`. */
bool cm_list_files(const cm_words *arguments, const cm_options *options, cm_file_sink sink, cm_words *notices,
                   cm_error *err);

/* Appends their paths alone. */
bool cm_list_paths(const cm_words *arguments, const cm_options *options, cm_words *paths, cm_error *err);

/* Whether an argument is - or a pipe, which can be read only once. */
bool cm_argument_is_pipe(const char *argument);
