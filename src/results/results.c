#include "discover/dependency_graph.h"
#include "discover/handover_graph.h"
#include "results/graph_files.h"
#include "results/result_files.h"

bool cm_write_results(cm_output *output, const cm_answer *answer, const cm_observer *observer, cm_error *err)
{
    const cm_findings *findings = &answer->findings;
    const cm_totals *totals = findings->totals;
    const cm_options *options = findings->options;
    cm_graph dependency = {0}, handover = {0};
    bool written =
        cm_write_results_h5(output, answer, err) &&
        cm_dependency_graph(totals, options->min_count, options->min_dependency, &dependency, err) &&
        cm_write_graph_json(output, "models/dependency.json", &dependency, NULL, err) &&
        cm_write_graph_dot(output, "models/dependency.dot", &dependency, err) &&
        cm_handover_graph(totals, options->min_handover, CM_DEFAULT_HANDOVER_EDGES, &handover, err) &&
        cm_write_graph_json(output, "models/handover.json", &handover, NULL, err) &&
        cm_write_graph_dot(output, "models/handover.dot", &handover, err) &&
        cm_write_dfg(output, totals, observer, err) && cm_write_rejections(output, findings, err) &&
        cm_write_summary(output, findings, cm_dependency_coverage(totals, &dependency), err);
    cm_graph_free(&dependency);
    cm_graph_free(&handover);
    return written;
}
