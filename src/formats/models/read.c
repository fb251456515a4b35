#include "formats/models/read.h"

#include <zlib.h>

#include "formats/models/readers.h"

#define PIECE (64 * CM_KIB)

bool cm_read_model_file(const char *path, cm_buffer *bytes, cm_error *err)
{
    gzFile file = gzopen(path, "rbe");
    if (!file)
        return cm_fail_system(err, "cannot open the model %s", path);
    int got = 1, code;
    while (got > 0 && bytes->length <= CM_MAX_MODEL_BYTES && cm_buffer_reserve(bytes, PIECE, err)) {
        got = gzread(file, bytes->bytes + bytes->length, PIECE);
        bytes->length += (size_t)CM_MAX(got, 0);
    }
    const char *cause = gzerror(file, &code);
    if (code != Z_OK)
        cm_error_set(err, CM_FAILED, "cannot read the model %s",
                     cause); /* zlib's words begin with the path */
    gzclose(file);
    if (bytes->length > CM_MAX_MODEL_BYTES)
        return cm_fail(err, "%s is over 64 MiB, which is too large for a model; is it a log?", path);
    return cm_ok(err) && (bytes->length || cm_fail(err, "the model %s is empty", path));
}

static bool read_tree_as_net(const cm_xml *xml, cm_net *net, cm_error *err)
{
    cm_tree tree = {0};
    bool ok = cm_read_ptml(xml, &tree, err) && cm_tree_tidy(&tree, err) && cm_tree_to_net(&tree, net, err);
    cm_tree_free(&tree);
    return ok;
}

static bool read_document(const cm_xml *xml, const cm_observer *observer, cm_net *net, cm_error *err)
{
    if (cm_xml_is(xml, 0, "pnml"))
        return cm_read_pnml(xml, observer, net, err);
    if (cm_xml_is(xml, 0, "ptml"))
        return read_tree_as_net(xml, net, err);
    if (cm_xml_is(xml, 0, "definitions"))
        return cm_fail(
            err,
            "%s is BPMN, and --model takes PNML or PTML; casemill writes a .pnml beside each .bpmn, "
            "and ProM or pm4py convert other tools' diagrams",
            xml->name);
    if (cm_xml_is(xml, 0, "log"))
        return cm_fail(err,
                       "%s is a log, not a model; discover one with: casemill mine LOG --miner inductive",
                       xml->name);
    return cm_fail(err, "%s is neither PNML nor PTML: its outermost element is %s", xml->name,
                   cm_show(cm_text_of(cm_xml_name(xml, 0))).text);
}

bool cm_parse_model(cm_text bytes, const char *name, const cm_observer *observer, cm_net *net, cm_error *err)
{
    *net = (cm_net){0};
    cm_xml xml;
    bool ok = cm_xml_parse(bytes, name, &xml, err) && read_document(&xml, observer, net, err);
    cm_xml_free(&xml);
    return ok;
}
