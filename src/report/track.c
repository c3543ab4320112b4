#include "warpstep/report/track.h"

#include <stdlib.h>
#include <string.h>

#include "warpstep/base/alloc.h"
#include "warpstep/base/arith.h"

static void note_block(void *context, const struct block_span *span)
{
	struct track *track = context;
	struct shot *latest = &track->latest;

	if (span->end == SIM_NEVER)
		latest->last[span->resumed ? EVENT_RESTORE : EVENT_PLACEMENT] = span->start;
	else
		latest->last[span->preempted ? EVENT_SAVE : EVENT_RETIREMENT] = span->end;
	if (latest->span_count == TRACK_MAX_SPANS)
		return;
	track->spans = alloc_grow(track->spans, latest->span_count, sizeof *track->spans);
	track->spans[latest->span_count++] = *span;
}

static void stop(struct track *track)
{
	if (track->latest.sim)
		sim_free(track->latest.sim);
	if (track->moment.sim)
		sim_free(track->moment.sim);
	free(track->spans);
	*track = (struct track){.scenario = track->scenario};
}

void track_start(struct track *track)
{
	stop(track);
	for (int event = 0; event < EVENT_COUNT; event++)
		track->latest.last[event] = SIM_NEVER;
	track->latest.sim =
		sim_create(&track->scenario, (struct sim_options){.on_block = note_block, .context = track});
}

void track_mark_moment(struct track *track)
{
	track->moment = track->latest;
	track->moment.sim = sim_clone(track->latest.sim);
}

const struct shot *track_now(const struct track *track)
{
	return track->moment.sim ? &track->moment : &track->latest;
}

void track_free(struct track *track)
{
	stop(track);
	scenario_free(&track->scenario);
}

uint32_t kernel_called(const struct scenario *scenario, const char *name)
{
	char *rest = NULL;
	const unsigned long number = strtoul(name, &rest, 10);

	for (uint32_t kernel = 0; kernel < scenario->kernel_count; kernel++)
		if (strcmp(scenario->kernels[kernel].name, name) == 0)
			return kernel;
	return *name && !*rest && number < scenario->kernel_count ? (uint32_t)number : SIM_NONE;
}

static bool select_block(const struct sim *sim, uint32_t sm, uint32_t slot, struct selection *selection)
{
	const struct block_info block = sim_block(sim, sm, slot);

	selection->sm = sm;
	selection->block_slot = MIN(slot, sim_scenario(sim)->gpu.blocks_per_sm - 1);
	if (block.phase == BLOCK_ABSENT)
		return false;
	selection->kernel = block.kernel;
	selection->warp_slot = block.warp_slots ? lowest_bit(block.warp_slots) : 0;
	return true;
}

static bool select_by_index(const struct sim *sim, uint32_t index, struct selection *selection)
{
	for (uint32_t sm = 0; sm < sim_scenario(sim)->gpu.sms; sm++) {
		for_each_bit(slot, sim_sm(sim, sm).block_slots) {
			const struct block_info block = sim_block(sim, sm, (uint32_t)slot);

			if (block.kernel == selection->kernel && block.index == index)
				return select_block(sim, sm, (uint32_t)slot, selection);
		}
	}
	return false;
}

static bool select_warp(const struct sim *sim, const struct focus *focus, struct selection *selection)
{
	if (!select_block(sim, selection->sm, focus->block_slot, selection))
		return false;
	for_each_bit(slot, sim_block(sim, selection->sm, focus->block_slot).warp_slots) {
		if (sim_warp(sim, selection->sm, (uint32_t)slot).index == focus->number) {
			selection->warp_slot = (uint32_t)slot;
			return true;
		}
	}
	return false;
}

bool focus_find(const struct focus *focus, const struct sim *sim, struct selection *selection)
{
	const struct gpu *gpu = &sim_scenario(sim)->gpu;
	const uint32_t kernel = focus->kernel ? kernel_called(sim_scenario(sim), focus->kernel) : 0;
	bool found = true;

	*selection = (struct selection){.sm = MIN(focus->sm, gpu->sms - 1), .kernel = kernel == SIM_NONE ? 0 : kernel};
	switch (focus->kind) {
	case FOCUS_SM:
		break;
	case FOCUS_QUEUE:
		selection->kind = SELECT_QUEUE;
		break;
	case FOCUS_SCHEDULER:
		selection->kind = SELECT_SCHEDULER;
		selection->warp_slot = MIN(focus->number, gpu->schedulers - 1);
		found = focus->number < gpu->schedulers;
		break;
	case FOCUS_BLOCK_SLOT:
		selection->kind = SELECT_BLOCK;
		found = select_block(sim, selection->sm, focus->block_slot, selection);
		break;
	case FOCUS_BLOCK_INDEX:
		found = select_by_index(sim, focus->number, selection);
		selection->kind = found ? SELECT_BLOCK : SELECT_SM;
		break;
	case FOCUS_WARP:
		found = select_warp(sim, focus, selection);
		selection->kind = found ? SELECT_WARP : SELECT_SM;
		break;
	}
	selection->scheduler = selection->warp_slot % gpu->schedulers;
	return found && kernel != SIM_NONE && focus->sm < gpu->sms;
}
