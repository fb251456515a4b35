#include "commands/mine/networks.h"

#include "base/notify.h"
#include "base/number.h"
#include "report/network_section.h"
#include "results/network_tables.h"

_Static_assert(CM_NETWORK_TOGETHER == 1 << CM_TOGETHER &&
                   CM_NETWORK_SUBCONTRACTING == 1 << CM_SUBCONTRACTING &&
                   CM_NETWORK_SIMILAR == 1 << CM_SIMILAR,
               "the option has a bit for each kind");

static bool take(void *tally, const cm_case *stretch, cm_error *err)
{
    return cm_network_tally_add(tally, stretch, err);
}

bool cm_networks_count(cm_selection *selection, cm_log *log, cm_network_tally *tally, cm_error *err)
{
    unsigned wanted = log->job->options->networks & (CM_NETWORK_TOGETHER | CM_NETWORK_SUBCONTRACTING);
    const cm_numbering *resources = &log->vocabulary.resources;
    if (!wanted)
        return true;
    cm_network_tally_init(tally, cm_job_space(log->job, CM_SHARE_EXTRAS), wanted, resources->names,
                          resources->count, log->rows.read, err);
    return cm_team_agree(&log->job->team, err) &&
           cm_selection_visit(selection, log, (cm_case_sink){take, tally}, err);
}

static void tell_limits(const cm_job *job, const cm_totals *totals)
{
    if (job->options->networks && totals->resources.count == 0)
        cm_notify(&job->observer,
                  "no event has a resource, so the networks are empty; name a column with --resource");
    if (job->options->networks & CM_NETWORK_SIMILAR && totals->resources.count > CM_MOST_RESOURCES_COMPARED)
        cm_notify(&job->observer, "--network similar compares the %s resources with the most events, of %s",
                  cm_show_count(CM_MOST_RESOURCES_COMPARED).text,
                  cm_show_count(totals->resources.count).text);
}

bool cm_networks_write(cm_job *job, cm_network_tally *tally, const cm_totals *totals, cm_output *output,
                       json_t *sections, cm_error *err)
{
    tell_limits(job, totals);
    for (cm_network_kind kind = CM_TOGETHER; kind < CM_NETWORK_KINDS; kind++) {
        if (!(job->options->networks >> kind & 1) || !cm_team_agree(&job->team, err))
            continue;
        cm_network network = {0};
        if (kind != CM_SIMILAR)
            cm_network_tally_finish(tally, kind, totals->cases, &network, err);
        else if (job->team.rank == 0)
            cm_similar_activities(totals, cm_job_space(job, CM_SHARE_EXTRAS), &network, err);
        if (job->team.rank == 0 && cm_ok(err) && cm_write_network(output, kind, &network, err))
            cm_report_add_network(sections, kind, &network, err);
        cm_spool_free(&network.links);
    }
    return cm_ok(err);
}
