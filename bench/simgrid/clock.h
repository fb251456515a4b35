/* The clock of a simulated rank. It runs by the work that the rank does, and not by the time that this
 * machine takes for it, which grows as the ranks crowd one cache. */
#pragma once

/* Lets the time pass that the work since the last call costs. Every call of MPI comes after one. */
void sim_charge_work(void);

/* Lets time pass for what the simulator does in the rank's stead. */
void sim_spend(double seconds);

/* A number from the environment, which bench/simulate.sh has set. */
double sim_setting(const char *name);
