#include "warpstep/ui/app/run.h"

#include <stdlib.h>

#include "warpstep/base/alloc.h"
#include "warpstep/base/arith.h"

/* A run with more warps than a slice has instructions cannot be short, and opens sooner for not trying. */
static bool may_be_short(const struct scenario *scenario)
{
	double threads = 0;

	for (uint32_t i = 0; i < scenario->kernel_count; i++)
		threads += (double)dim3_volume(scenario->kernels[i].grid) *
		           (double)dim3_volume(scenario->kernels[i].block);
	return threads / WARP_LANES <= HISTORY_SLICE / 8.0;
}

struct run *run_create(const struct source *source, const struct edits *edits, struct diagnostic *problem)
{
	struct run *run = alloc_zeroed(1, sizeof *run);

	if (!load_scenario(source, edits_overrides(edits), &run->scenario, problem)) {
		free(run);
		return NULL;
	}
	run->edits = edits_copy(edits);
	run->history = history_create(&run->scenario, HISTORY_BUDGET);
	if (may_be_short(&run->scenario))
		run_scout(run);
	run->short_length = run_outcome(run) ? sim_cycle(run->scout) : SIM_NEVER;
	return run;
}

void run_free(struct run *run)
{
	if (!run)
		return;
	if (run->scout)
		sim_free(run->scout);
	history_free(run->history);
	scenario_free(&run->scenario);
	edits_free(&run->edits);
	free(run);
}

const struct sim *run_sim(const struct run *run)
{
	return history_sim(run->history);
}

uint64_t run_cycle(const struct run *run)
{
	return sim_cycle(run_sim(run));
}

bool run_wants_scouting(const struct run *run, uint32_t slices)
{
	return !run_outcome(run) && run->scouted_slices < slices;
}

void run_scout(struct run *run)
{
	if (!run->scout)
		run->scout = sim_create(&run->scenario, (struct sim_options){0});
	sim_run_slice(run->scout, SCENARIO_MAX_CYCLE, HISTORY_SLICE);
	run->scouted_slices++;
}

const struct sim *run_outcome(const struct run *run)
{
	return run->scout && sim_status(run->scout) != SIM_RUNNING ? run->scout : NULL;
}

double work_done(const struct sim *sim)
{
	const struct scenario *scenario = sim_scenario(sim);
	double blocks = 0, done = 0;

	if (sim_status(sim) != SIM_RUNNING)
		return sim_status(sim) == SIM_LAUNCH_ERROR ? 0 : 1;
	for (uint32_t i = 0; i < scenario->kernel_count; i++) {
		struct kernel_info kernel = sim_kernel(sim, i);

		blocks += (double)kernel.blocks;
		done += (double)kernel.finished;
	}
	/* Resident blocks count in part, unless they are too few among all to show. */
	if (blocks < 200.0 * scenario->gpu.sms * scenario->gpu.blocks_per_sm)
		for (uint32_t sm = 0; sm < scenario->gpu.sms; sm++)
			for_each_bit(slot, sim_sm(sim, sm).block_slots)
				done += sim_block(sim, sm, (uint32_t)slot).progress_pct / 100.0;
	return blocks > 0 ? done / blocks : 0;
}
