/* The options that explore takes at its start or in a question, for its clients to make forms and keywords
 * of. */
#pragma once

#include <jansson.h>

/* A new array, or NULL if memory ran out. */
json_t *cm_describe_options(void);
