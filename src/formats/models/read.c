#include "formats/models/read.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "base/notify.h"
#include "formats/models/readers.h"

/* A name with brackets in it is also its own pattern. */
static bool matches(const char *pattern, const char *name)
{
    return *name && (strcmp(pattern, name) == 0 || fnmatch(pattern, name, 0) == 0);
}

bool cm_is_silenced(const cm_model_source *source, uint32_t element, cm_text name, cm_error *err)
{
    const cm_words *patterns = &source->options->silent;
    char *string = patterns->count ? cm_format(err, "%.*s", (int)name.length, name.bytes) : NULL;
    bool silenced = false;
    for (size_t i = 0; string && i < patterns->count; i++)
        if (matches(patterns->items[i], string) ||
            matches(patterns->items[i], cm_xml_attribute(source->xml, element, "id")))
            silenced = source->pattern_matched[i] = true;
    free(string);
    return silenced;
}

static bool read_tree_as_net(const cm_model_source *source, cm_net *net, cm_error *err)
{
    cm_tree tree = {0};
    bool ok = cm_read_ptml(source, &tree, err) && cm_tree_tidy(&tree, err) && cm_tree_to_net(&tree, net, err);
    cm_tree_free(&tree);
    return ok;
}

static bool read_document(const cm_model_source *source, cm_model *model, cm_error *err)
{
    const cm_xml *xml = source->xml;
    const cm_options *options = source->options;
    bool is_net = cm_xml_is(xml, 0, "pnml"), is_diagram = cm_xml_is(xml, 0, "definitions");
    if (cm_xml_is(xml, 0, "log"))
        return cm_fail(err,
                       "%s is a log, not a model; discover one with: casemill mine LOG --miner inductive",
                       xml->name);
    if (!is_net && !is_diagram && !cm_xml_is(xml, 0, "ptml"))
        return cm_fail(err, "%s is not BPMN 2.0, PNML or PTML: its outermost element is %s", xml->name,
                       cm_show(cm_text_of(cm_xml_name(xml, 0))).text);
    if (options->process && !is_diagram)
        return cm_fail_usage(err, "--process chooses within a BPMN file, and %s is none", xml->name);
    if ((options->initial.count || options->final.count) && !is_net)
        return cm_fail_usage(err, "--initial and --final name places of a PNML net, and %s is none",
                             xml->name);
    return is_net       ? cm_read_pnml(source, &model->net, err)
           : is_diagram ? cm_read_bpmn(source, model, err)
                        : read_tree_as_net(source, &model->net, err);
}

bool cm_parse_model(cm_text bytes, const cm_options *options, const cm_observer *observer, cm_model *model,
                    cm_error *err)
{
    *model = (cm_model){0};
    cm_xml xml = {0};
    cm_model_source source = {&xml, options, observer, cm_allocate(options->silent.count, sizeof(bool), err)};
    bool ok = source.pattern_matched && cm_xml_parse(bytes, options->model, &xml, err) &&
              read_document(&source, model, err);
    for (size_t i = 0; ok && i < options->silent.count; i++)
        if (!source.pattern_matched[i])
            cm_notify(observer, "warning: --silent %s matches no name or id in %s",
                      cm_show(cm_text_of(options->silent.items[i])).text, options->model);
    free(source.pattern_matched);
    cm_xml_free(&xml);
    return ok;
}

void cm_model_free(cm_model *model)
{
    cm_net_free(&model->net);
    json_decref(model->drawing);
    model->drawing = NULL;
}
