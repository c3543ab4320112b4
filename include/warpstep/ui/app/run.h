/* One version of the scenario being looked at: its history, and a scout that runs ahead to see how it ends. */
#ifndef WARPSTEP_UI_APP_RUN_H
#define WARPSTEP_UI_APP_RUN_H

#include "warpstep/sim/history.h"
#include "warpstep/ui/app/edits.h"

struct run {
	struct edits edits; /* all that was applied to the source */
	struct scenario scenario;
	struct history *history;
	/* The last cycle of a run that ends within the scout's first slice, and SIM_NEVER for any other. */
	uint64_t short_length;
	struct sim *scout;
	uint32_t scouted_slices;
};

/* Starts at cycle 0, with the whole HISTORY_BUDGET. NULL when the scenario does not load. */
struct run *run_create(const struct source *source, const struct edits *edits, struct diagnostic *problem);
/* `run` may be NULL. */
void run_free(struct run *run);

const struct sim *run_sim(const struct run *run);
uint64_t run_cycle(const struct run *run);

/* Whether the scout has yet to reach the end, and has had fewer than `slices`. */
bool run_wants_scouting(const struct run *run, uint32_t slices);
void run_scout(struct run *run);
/* The state at the end, or NULL while the scout is short of it. */
const struct sim *run_outcome(const struct run *run);

/* The share of all blocks' work that is done, from 0 to 1. */
double work_done(const struct sim *sim);

#endif
