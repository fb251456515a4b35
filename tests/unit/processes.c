#include "processes.h"

#include <stdlib.h>

static const char alphabet[] = "abcdefghijklmnopqrstuvwxyz";
static const char signs[] = {
    [CM_TREE_SILENT] = '-',   [CM_TREE_ACTIVITY] = '?', [CM_TREE_SEQUENCE] = '>', [CM_TREE_CHOICE] = 'X',
    [CM_TREE_PARALLEL] = '+', [CM_TREE_LOOP] = '*',     [CM_TREE_OR] = 'O'};

void log_add(letter_log *log, const char *trace, uint64_t cases)
{
    size_t at = 0;
    while (at < log->count && strcmp(log->traces[at], trace) != 0)
        at++;
    assert_true(at < MOST_TRACES && strlen(trace) <= LONGEST_TRACE);
    if (at == log->count) {
        strcpy(log->traces[log->count++], trace);
        log->variants[at] = (cm_variant){log->steps[at], strlen(trace), 0};
    }
    log->variants[at].cases += cases;
}

const cm_variant_log *log_view(letter_log *log)
{
    uint32_t count = 0;
    for (const char *letter = alphabet; *letter; letter++) {
        bool occurs = false;
        for (size_t v = 0; v < log->count; v++) {
            for (const char *at = log->traces[v]; (at = strchr(at, *letter)); at++) {
                log->steps[v][at - log->traces[v]] = count;
                occurs = true;
            }
        }
        if (occurs)
            log->activities[count++] = (cm_text){letter, 1};
    }
    log->view = (cm_variant_log){log->activities, count, log->variants, log->count};
    return &log->view;
}

const cm_variant_log *log_spelled(const char *spelling)
{
    static letter_log log;
    log.count = 0;
    char *words = strdup(spelling), *rest = words;
    for (char *word; (word = strsep(&rest, " "));) {
        const char *trace = strsep(&word, "*");
        log_add(&log, trace, word ? strtoull(word, NULL, 10) : 1);
    }
    free(words);
    return log_view(&log);
}

cm_tree tree_spelled(const char *spelling)
{
    cm_error err = {0};
    cm_tree tree = {0};
    uint32_t parent = CM_NO_ID, last = CM_NO_ID;
    for (const char *at = spelling; *at; at++) {
        const char *sign = memchr(signs, *at, sizeof signs);
        if (*at == '(')
            parent = last;
        else if (*at == ')')
            parent = tree.nodes[parent].parent;
        else if (sign)
            last = cm_tree_add(&tree, parent, (cm_tree_kind)(sign - signs), &err);
        else if (*at != ',')
            cm_tree_add_activity(&tree, parent, (cm_text){at, 1}, &err);
    }
    assert_true(cm_ok(&err));
    return tree;
}

cm_net net_spelled(const char *spelling)
{
    cm_tree tree = tree_spelled(spelling);
    cm_net net;
    assert_true(cm_tree_to_net(&tree, &net, &(cm_error){0}));
    cm_tree_free(&tree);
    return net;
}

static int bytewise(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* A choice among a loop's redo parts means the same as listing them. */
static size_t spell_children(const cm_tree *tree, uint32_t id, char **words, size_t count);

static char *spell_node(const cm_tree *tree, uint32_t id)
{
    cm_error err = {0};
    cm_tree_kind kind = tree->nodes[id].kind;
    if (kind == CM_TREE_ACTIVITY)
        return cm_format(&err, "%.1s", cm_dictionary_text(&tree->labels, tree->nodes[id].label).bytes);
    char *words[64];
    size_t count = spell_children(tree, id, words, 0), fixed = kind == CM_TREE_LOOP;
    if (kind != CM_TREE_SEQUENCE)
        qsort(words + fixed, count - fixed, sizeof *words, bytewise);
    cm_buffer text = {0};
    cm_buffer_print(&text, &err, "%c", signs[kind]);
    for (size_t i = 0; i < count; i++) {
        cm_buffer_print(&text, &err, "%c%s%s", i ? ',' : '(', words[i], i + 1 == count ? ")" : "");
        free(words[i]);
    }
    return text.bytes;
}

static size_t spell_children(const cm_tree *tree, uint32_t id, char **words, size_t count)
{
    CM_FOR_CHILDREN (child, tree, id) {
        if (count && tree->nodes[id].kind == CM_TREE_LOOP && tree->nodes[child].kind == CM_TREE_CHOICE)
            count = spell_children(tree, child, words, count);
        else
            words[count++] = spell_node(tree, child);
    }
    return count;
}

char *spell_tree(const cm_tree *tree)
{
    return spell_node(tree, 0);
}

typedef struct {
    uint64_t *seed;
    tree_class class;
    cm_tree tree;
    size_t letters;
    cm_error err;
} gardener;

static void add_leaf(gardener *g, uint32_t parent)
{
    size_t letter = g->class == ANY_TREE && random_below(g->seed, 4) == 0
                        ? random_below(g->seed, g->letters + 1)
                        : g->letters++;
    if (g->class == ANY_TREE && random_below(g->seed, 6) == 0)
        cm_tree_add(&g->tree, parent, CM_TREE_SILENT, &g->err);
    else
        cm_tree_add_activity(&g->tree, parent, (cm_text){alphabet + letter, 1}, &g->err);
}

static void grow(gardener *g, uint32_t parent, size_t leaves)
{
    if (leaves == 1) {
        add_leaf(g, parent);
        return;
    }
    cm_tree_kind kind =
        (cm_tree_kind)(CM_TREE_SEQUENCE + random_below(g->seed, g->class == ANY_TREE ? 5 : 4));
    uint32_t node = cm_tree_add(&g->tree, parent, kind, &g->err);
    size_t first = 1 + random_below(g->seed, leaves - 1);
    if (kind == CM_TREE_LOOP && g->class == REDISCOVERABLE_TREE) {
        /* No activity may both start and end the body. */
        uint32_t body = cm_tree_add(&g->tree, node, CM_TREE_SEQUENCE, &g->err);
        grow(g, body, first);
        add_leaf(g, body);
    } else {
        grow(g, node, first);
    }
    grow(g, node, leaves - first);
}

cm_tree random_tree(uint64_t *seed, size_t leaves, tree_class class)
{
    gardener g = {.seed = seed, .class = class};
    grow(&g, CM_NO_ID, leaves);
    assert_true(cm_tree_tidy(&g.tree, &g.err));
    return g.tree;
}

static uint32_t random_sibling(uint64_t *seed, const cm_tree *tree, uint32_t first)
{
    uint32_t chosen = first;
    for (uint32_t node = first, count = 1; node != CM_NO_ID; node = tree->nodes[node].next_sibling, count++)
        chosen = random_below(seed, count) == 0 ? node : chosen;
    return chosen;
}

/* Shuffles the steps from `middle` on into those from `begin` on, and keeps the order of each. */
static void interleave(uint64_t *seed, cm_buffer *trace, size_t begin, size_t middle)
{
    for (; begin < middle && middle < trace->length; begin++) {
        if (random_below(seed, 2))
            continue;
        char step = trace->bytes[middle];
        memmove(trace->bytes + begin + 1, trace->bytes + begin, middle++ - begin);
        trace->bytes[begin] = step;
    }
}

static void run(uint64_t *seed, const cm_tree *tree, uint32_t id, cm_buffer *trace)
{
    const cm_tree_node *node = &tree->nodes[id];
    if (node->kind == CM_TREE_ACTIVITY)
        cm_buffer_append(trace, cm_dictionary_text(&tree->labels, node->label).bytes, 1, &(cm_error){0});
    if (node->kind == CM_TREE_LOOP) {
        for (run(seed, tree, node->first_child, trace); random_below(seed, 5) < 2;
             run(seed, tree, node->first_child, trace))
            run(seed, tree, random_sibling(seed, tree, tree->nodes[node->first_child].next_sibling), trace);
        return;
    }
    uint32_t chosen = random_sibling(seed, tree, node->first_child);
    size_t begin = trace->length;
    CM_FOR_CHILDREN (child, tree, id) {
        if (child != chosen &&
            (node->kind == CM_TREE_CHOICE || (node->kind == CM_TREE_OR && random_below(seed, 2))))
            continue;
        size_t middle = trace->length;
        run(seed, tree, child, trace);
        if (node->kind != CM_TREE_SEQUENCE)
            interleave(seed, trace, begin, middle);
    }
}

const cm_variant_log *simulate(uint64_t *seed, const cm_tree *tree, size_t cases, letter_log *log)
{
    cm_buffer trace = {0};
    for (log->count = 0; cases; trace.length = 0) {
        run(seed, tree, 0, &trace);
        assert_true(cm_buffer_append(&trace, "", 1, &(cm_error){0}));
        if (trace.length <= LONGEST_TRACE) {
            log_add(log, trace.bytes, 1);
            cases--;
        }
    }
    cm_buffer_free(&trace);
    return log_view(log);
}

cm_conformance check_log(const cm_net *net, const cm_variant_log *log, uint64_t max_states, size_t memory)
{
    cm_error err = {0};
    cm_net_survey survey;
    cm_conformance result;
    cm_checker checker;
    cm_buffer labels = {0}, verdict = {0};
    assert_true(cm_survey_net(net, "net", max_states, CM_GIB, &survey, &err));
    assert_true(cm_conformance_open(&result, net, survey, log, &err));
    assert_true(cm_checker_open(&checker, net, max_states, memory, &err));
    for (size_t v = 0; v < log->variant_count; v++) {
        labels.length = verdict.length = 0;
        assert_true(cm_conformance_labels(&result, v, &labels, &err));
        cm_labels trace = {(const void *)labels.bytes, log->variants[v].length};
        assert_true(cm_check_trace(&checker, trace, &verdict, &err));
        assert_true(cm_conformance_take(&result, v, &(cm_text){verdict.bytes, verdict.length}, &err));
    }
    assert_true(cm_conformance_finish(&result, &err));
    cm_checker_free(&checker);
    cm_buffer_free(&labels);
    cm_buffer_free(&verdict);
    return result;
}
