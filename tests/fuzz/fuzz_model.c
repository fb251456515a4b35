/* Any bytes are either refused, or a net that can be checked against and drawn. */
#include "conform/checker.h"
#include "conform/net_survey.h"
#include "formats/models/read.h"
#include "fuzz.h"
#include "model/diagram.h"

static void check_and_draw(const cm_net *net)
{
    cm_error err = {0};
    cm_checker checker;
    cm_buffer verdict = {0};
    cm_diagram diagram;
    const uint32_t labels[] = {0, CM_NO_ID, (uint32_t)net->labels.count - 1, 0};
    if (cm_checker_open(&checker, net, 1000, CM_MIB, &err))
        cm_check_trace(&checker, (cm_labels){labels, net->labels.count ? CM_COUNT_OF(labels) : 0}, &verdict,
                       &err);
    if (cm_net_diagram(net, &diagram, &err))
        cm_diagram_lay_out(&diagram, &err);
    cm_diagram_free(&diagram);
    cm_buffer_free(&verdict);
    cm_checker_free(&checker);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    cm_error err = {0};
    cm_model model;
    cm_options options = {.model = "model", .silent = {(char *[]){"s*"}, 1}};
    if (cm_parse_model((cm_text){(const char *)data, size}, &options, &(cm_observer){0}, &model, &err)) {
        cm_survey_net(&model.net, "model", 0, CM_MIB, &(cm_net_survey){0}, &err);
        check_and_draw(&model.net);
    }
    cm_model_free(&model);
    return 0;
}
