/* A place/transition net of ISO/IEC 15909-2, with ProM's marks for silent transitions and the final marking.
 */
#include "formats/models/write.h"
#include "formats/xml/write.h"

static void write_place(cm_writer *file, const cm_place *place, size_t id)
{
    cm_write_format(file, "      <place id=\"p%zu\"><name><text>p%zu</text></name>", id, id);
    if (place->initial)
        cm_write_format(file, "<initialMarking><text>%u</text></initialMarking>", place->initial);
    cm_write_string(file, "</place>\n");
}

static void write_transition(cm_writer *file, const cm_net *net, size_t id)
{
    uint32_t label = net->transitions[id].label;
    cm_write_format(file, "      <transition id=\"t%zu\"><name><text>", id);
    cm_escape_xml(&file->pending,
                  label == CM_SILENT ? cm_text_of("tau") : cm_dictionary_text(&net->labels, label),
                  file->err);
    cm_write_string(file, "</text></name>");
    if (label == CM_SILENT)
        cm_write_format(file,
                        "<toolspecific tool=\"ProM\" version=\"6.4\" activity=\"$invisible$\" "
                        "localNodeID=\"" CM_UUID_FORMAT "\"/>",
                        0, id);
    cm_write_string(file, "</transition>\n");
}

static void write_arc(cm_writer *file, const cm_arc *arc, size_t id)
{
    cm_write_format(file, "      <arc id=\"a%zu\" ", id);
    if (arc->side == CM_INPUT)
        cm_write_format(file, "source=\"p%u\" target=\"t%u\">", arc->place, arc->transition);
    else
        cm_write_format(file, "source=\"t%u\" target=\"p%u\">", arc->transition, arc->place);
    if (arc->weight != 1)
        cm_write_format(file, "<inscription><text>%u</text></inscription>", arc->weight);
    cm_write_string(file, "</arc>\n");
}

bool cm_write_pnml(cm_output *output, const char *name, const cm_net *net, cm_error *err)
{
    cm_writer file = cm_xml_open(output, name, err);
    cm_write_string(&file, "<pnml xmlns=\"http://www.pnml.org/version-2009/grammar/pnml\">\n"
                           "  <net id=\"net\" type=\"http://www.pnml.org/version-2009/grammar/ptnet\">\n"
                           "    <name><text>process</text></name>\n"
                           "    <page id=\"page\">\n");
    for (size_t p = 0; p < net->place_count; p++)
        write_place(&file, &net->places[p], p);
    for (size_t t = 0; t < net->transition_count; t++)
        write_transition(&file, net, t);
    for (size_t a = 0; a < net->arc_count; a++)
        write_arc(&file, &net->arcs[a], a);
    cm_write_string(&file, "    </page>\n    <finalmarkings>\n      <marking>\n");
    for (size_t p = 0; p < net->place_count; p++)
        if (net->places[p].final)
            cm_write_format(&file, "        <place idref=\"p%zu\"><text>%u</text></place>\n", p,
                            net->places[p].final);
    cm_write_string(&file, "      </marking>\n    </finalmarkings>\n  </net>\n</pnml>\n");
    return cm_writer_close(&file);
}
