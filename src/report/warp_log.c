#include "warpstep/report/warp_log.h"

#include "warpstep/base/alloc.h"

static void sample_slot(struct warp_log *log, uint32_t slot, const struct warp_info *warp)
{
	struct warp_slice *open = log->open[slot] ? &log->slices[log->open[slot] - 1] : NULL;
	const bool active = warp->phase == WARP_ACTIVE;

	if (open && active && open->state == warp->state && open->pc == warp->pc && open->kernel == warp->kernel &&
	    open->block_slot == warp->block_slot && open->index == warp->index)
		return;
	if (open)
		open->end = log->until;
	log->open[slot] = 0;
	if (!active)
		return;
	log->slices = alloc_grow(log->slices, log->count, sizeof *log->slices);
	log->slices[log->count++] = (struct warp_slice){
		.start = log->until,
		.end = SIM_NEVER,
		.pc = warp->pc,
		.slot = (uint8_t)slot,
		.state = (uint8_t)warp->state,
		.kernel = (uint8_t)warp->kernel,
		.block_slot = (uint8_t)warp->block_slot,
		.index = (uint8_t)warp->index,
	};
	log->open[slot] = (uint32_t)log->count;
}

uint64_t warp_log_sample(struct warp_log *log, const struct sim *sim, uint32_t sm)
{
	const struct gpu *gpu = &sim_scenario(sim)->gpu;
	bool issued = false;

	log->full = log->count >= WARP_LOG_MAX_SLICES;
	if (log->full)
		return SIM_NEVER;
	log->until = sim_cycle(sim);
	for (uint32_t slot = 0; slot < gpu_warp_slots(gpu); slot++) {
		const struct warp_info warp = sim_warp(sim, sm, slot);

		sample_slot(log, slot, &warp);
		issued |= warp.phase == WARP_ACTIVE && warp.state == WARP_SELECTED;
	}
	return issued ? log->until + 1 : sim_next_activity(sim);
}
