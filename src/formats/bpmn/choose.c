#include <stdlib.h>

#include "formats/bpmn/process.h"
#include "model/labels.h"

#define LISTED_PROCESSES 8

static bool has_activities(const cm_bpmn *process, uint32_t element)
{
    cm_bpmn_kind kind;
    CM_FOR_XML_CHILDREN (child, process->xml, element)
        if (cm_bpmn_kind_of(process, child, &kind) && kind <= CM_BPMN_SCOPE)
            return true;
    return false;
}

/* For each element, the <participant> that draws it as a pool, or CM_NO_ID. */
static uint32_t *find_pools(const cm_bpmn *process, cm_error *err)
{
    const cm_xml *xml = process->xml;
    uint32_t *pool_of = cm_allocate(xml->count, sizeof *pool_of, err);
    for (size_t element = 0; pool_of && element < xml->count; element++)
        pool_of[element] = CM_NO_ID;
    for (uint32_t element = 0; pool_of && element < xml->count; element++) {
        uint32_t drawn = cm_xml_is(xml, element, "participant")
                             ? cm_bpmn_follow(process, element, "processRef")
                             : CM_NO_ID;
        if (drawn != CM_NO_ID)
            pool_of[drawn] = element;
    }
    return pool_of;
}

static bool same_name(const char *a, const char *b, cm_error *err)
{
    cm_buffer first = {0}, second = {0};
    bool same = cm_append_with_single_blanks(&first, cm_text_of(a), err) &&
                cm_append_with_single_blanks(&second, cm_text_of(b), err) && first.length &&
                cm_text_equal(cm_buffer_text(&first), cm_buffer_text(&second));
    cm_buffer_free(&first);
    cm_buffer_free(&second);
    return same;
}

static bool is_wanted(const cm_bpmn *process, uint32_t element, uint32_t pool, cm_error *err)
{
    const char *wanted = process->source->options->process;
    return !wanted || same_name(wanted, cm_xml_attribute(process->xml, pool, "name"), err) ||
           same_name(wanted, cm_xml_attribute(process->xml, element, "name"), err);
}

static void list_process(const cm_bpmn *process, uint32_t element, uint32_t pool, cm_buffer *list,
                         cm_error *err)
{
    const char *name = cm_xml_attribute(process->xml, pool, "name");
    name = *name ? name : cm_xml_attribute(process->xml, element, "name");
    cm_shown id = cm_show(cm_text_of(cm_xml_attribute(process->xml, element, "id")));
    cm_buffer_print(list, err, "%s", list->length ? ", " : "");
    if (*name)
        cm_buffer_print(list, err, "%s (id %s)", cm_show(cm_text_of(name)).text, id.text);
    else
        cm_buffer_print(list, err, "%s", id.text);
}

static void refuse_choice(const cm_bpmn *process, size_t count, size_t matches, const char *list,
                          cm_error *err)
{
    const char *wanted = process->source->options->process, *file = process->xml->name;
    const char *more = count > LISTED_PROCESSES ? ", ..." : "";
    if (count == 0)
        cm_error_set(err, CM_FAILED, "%s has no <process> with activities", file);
    else if (!wanted)
        cm_error_set(err, CM_FAILED, "%s has %zu processes with activities; choose one with --process: %s%s",
                     file, count, list, more);
    else
        cm_error_set(err, CM_FAILED, "--process %s names %s of the processes with activities in %s: %s%s",
                     cm_show(cm_text_of(wanted)).text, matches ? "several" : "none", file, list, more);
}

uint32_t cm_bpmn_choose(const cm_bpmn *process, cm_error *err)
{
    const cm_xml *xml = process->xml;
    const char *wanted = process->source->options->process;
    uint32_t *pool_of = find_pools(process, err), by_name = CM_NO_ID, by_id = CM_NO_ID;
    size_t count = 0, matches = 0;
    cm_buffer list = {0};
    CM_FOR_XML_CHILDREN (element, xml, pool_of ? 0 : CM_NO_ID) {
        if (!cm_xml_is(xml, element, "process") || !has_activities(process, element))
            continue;
        if (++count <= LISTED_PROCESSES)
            list_process(process, element, pool_of[element], &list, err);
        if (wanted && strcmp(wanted, cm_xml_attribute(xml, element, "id")) == 0)
            by_id = element;
        if (is_wanted(process, element, pool_of[element], err))
            by_name = matches++ ? CM_NO_ID : element;
    }
    uint32_t chosen = by_id != CM_NO_ID ? by_id : by_name;
    if (chosen == CM_NO_ID && cm_ok(err))
        refuse_choice(process, count, matches, list.bytes, err);
    cm_buffer_free(&list);
    free(pool_of);
    return cm_ok(err) ? chosen : CM_NO_ID;
}
