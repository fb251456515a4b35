/* Logs and process trees for the tests of the models. Activities are the letters a to z. */
#pragma once

#include "conform/conformance.h"
#include "model/process_tree.h"
#include "support.h"

#define MOST_TRACES 2000
#define LONGEST_TRACE 200

/* Zeroed is empty. It is large, so keep it static. */
typedef struct {
    char traces[MOST_TRACES][LONGEST_TRACE + 1];
    uint32_t steps[MOST_TRACES][LONGEST_TRACE];
    cm_variant variants[MOST_TRACES];
    cm_text activities[26];
    size_t count;
    cm_variant_log view;
} letter_log;

void log_add(letter_log *log, const char *trace, uint64_t cases);
const cm_variant_log *log_view(letter_log *log);

/* "abc*3 ac" is three cases of one trace and one of another. Valid until the next call. */
const cm_variant_log *log_spelled(const char *spelling);

/* ">(a,X(b,-),+(c,d),*(e,f),O(g,h))", where - is a silent step. */
cm_tree tree_spelled(const char *spelling);
cm_net net_spelled(const char *spelling);

/* The same spelling, sorted where the order of children means nothing. Release it with free(). */
char *spell_tree(const cm_tree *tree);

typedef enum {
    ANY_TREE,           /* with silent steps, repeated labels and the operator "or" */
    REDISCOVERABLE_TREE /* of the class that the Inductive Miner promises to find again */
} tree_class;

/* Tidy, with at most about so many leaves. */
cm_tree random_tree(uint64_t *seed, size_t leaves, tree_class class);

/* Fills the log with random runs of the tree. */
const cm_variant_log *simulate(uint64_t *seed, const cm_tree *tree, size_t cases, letter_log *log);

/* Checks every variant, as `casemill check` does. */
cm_conformance check_log(const cm_net *net, const cm_variant_log *log, uint64_t max_states, size_t memory);
