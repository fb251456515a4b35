/* Work is counted in basic blocks, at each of which the compiler calls the function below. A block has a cost
 * for each phase, measured on a real core, which also stands for the libraries and the kernel. Each rank has
 * a copy of the program, and so of these variables. */
#include "clock.h"

#include <simgrid/actor.h>
#include <stdlib.h>

#include "exchange/team.h"

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */
void __sanitizer_cov_trace_pc(void);
cm_phase __real_cm_team_enter(cm_team *team, cm_phase phase);
cm_phase __wrap_cm_team_enter(cm_team *team, cm_phase phase);

static uint64_t blocks;
static cm_phase current_phase;

void __sanitizer_cov_trace_pc(void)
{
    blocks++;
}

cm_phase __wrap_cm_team_enter(cm_team *team, cm_phase phase)
{
    const cm_phase before = __real_cm_team_enter(team, phase);
    current_phase = phase;
    return before;
}
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */

double sim_setting(const char *name)
{
    const char *value = getenv(name);
    return value ? strtod(value, NULL) : 0;
}

/* BLOCK_NS lists the phases in order. The last one given stands for the rest. */
static double block_nanoseconds(cm_phase phase)
{
    char *rest = getenv("BLOCK_NS");
    double cost = 0;
    for (cm_phase listed = 0; rest && *rest && listed <= phase; listed++)
        cost = strtod(rest + (*rest == ','), &rest);
    return cost;
}

void sim_spend(double seconds)
{
    if (seconds <= 0)
        return;
    smpi_bench_end();
    sg_actor_sleep_for(seconds);
    smpi_bench_begin();
}

void sim_charge_work(void)
{
    const double seconds = (double)blocks * block_nanoseconds(current_phase) * 1e-9;
    blocks = 0;
    sim_spend(seconds);
}
