#include "warpstep/sim/checkpoints.h"

#include <string.h>

#include "warpstep/base/arith.h"

enum {
	NEAR_SPACING = 16384, /* effort: about a millisecond of replay */
	NEAR_REACH = 16,      /* spacings before a goal within which they are kept */
};

static uint32_t near_limit(const struct checkpoints *checkpoints)
{
	return (uint32_t)MIN(checkpoints->budget / 8 / sim_size(checkpoints->spread[0]), (size_t)MOST_NEAR);
}

static size_t bytes_held(const struct checkpoints *checkpoints)
{
	size_t bytes = 0;

	for (uint32_t i = 0; i < checkpoints->spread_count; i++)
		bytes += sim_size(checkpoints->spread[i]);
	for (uint32_t i = 0; i < MAX(checkpoints->near_count, near_limit(checkpoints)); i++)
		bytes += sim_size(i < checkpoints->near_count ? checkpoints->near[i] : checkpoints->spread[0]);
	return bytes;
}

/* Drops the checkpoints that leave the smallest gaps. New ones are then taken as far apart as the mean. */
static void thin_out(struct checkpoints *checkpoints)
{
	struct sim **spread = checkpoints->spread;

	while (checkpoints->spread_count > 2 &&
	       (checkpoints->spread_count > MOST_SPREAD || bytes_held(checkpoints) > checkpoints->budget)) {
		uint32_t last = --checkpoints->spread_count, victim = 1;

		for (uint32_t i = 2; i < last; i++)
			if (sim_effort(spread[i + 1]) - sim_effort(spread[i - 1]) <
			    sim_effort(spread[victim + 1]) - sim_effort(spread[victim - 1]))
				victim = i;
		sim_free(spread[victim]);
		memmove(&spread[victim], &spread[victim + 1], (last - victim) * sizeof(struct sim *));
		checkpoints->spacing = MAX(checkpoints->spacing, sim_effort(spread[last - 1]) / last / 2);
	}
}

void checkpoints_start(struct checkpoints *checkpoints, const struct sim *sim, size_t budget)
{
	*checkpoints = (struct checkpoints){
		.spread = {sim_clone(sim)}, .spread_count = 1, .spacing = 16 * NEAR_SPACING, .budget = budget};
}

void checkpoints_set_budget(struct checkpoints *checkpoints, size_t budget)
{
	checkpoints->budget = budget;
	while (checkpoints->near_count > near_limit(checkpoints))
		sim_free(checkpoints->near[--checkpoints->near_count]);
	checkpoints->next_near = 0;
	thin_out(checkpoints);
}

void checkpoints_free(struct checkpoints *checkpoints)
{
	while (checkpoints->near_count > 0)
		sim_free(checkpoints->near[--checkpoints->near_count]);
	while (checkpoints->spread_count > 0)
		sim_free(checkpoints->spread[--checkpoints->spread_count]);
}

static const struct sim *latest_up_to(const struct checkpoints *checkpoints, uint64_t cycle)
{
	uint32_t index = checkpoints->spread_count - 1;

	while (sim_cycle(checkpoints->spread[index]) > cycle)
		index--;
	const struct sim *latest = checkpoints->spread[index];

	for (uint32_t i = 0; i < checkpoints->near_count; i++)
		if (sim_cycle(checkpoints->near[i]) <= cycle && sim_cycle(checkpoints->near[i]) > sim_cycle(latest))
			latest = checkpoints->near[i];
	return latest;
}

static void keep_near(struct checkpoints *checkpoints, const struct sim *sim)
{
	if (sim_effort(sim) - sim_effort(latest_up_to(checkpoints, sim_cycle(sim))) < NEAR_SPACING)
		return;
	if (checkpoints->near_count < near_limit(checkpoints)) {
		checkpoints->near[checkpoints->near_count++] = sim_clone(sim);
	} else if (checkpoints->near_count > 0) {
		sim_copy(checkpoints->near[checkpoints->next_near], sim);
		checkpoints->next_near = (checkpoints->next_near + 1) % checkpoints->near_count;
	}
}

static void keep_spread(struct checkpoints *checkpoints, const struct sim *sim)
{
	if (sim_effort(sim) < sim_effort(checkpoints->spread[checkpoints->spread_count - 1]) + checkpoints->spacing)
		return;
	checkpoints->spread[checkpoints->spread_count++] = sim_clone(sim);
	thin_out(checkpoints);
}

void checkpoints_advance(struct checkpoints *checkpoints, struct sim *sim, uint64_t cycle)
{
	uint64_t before = sim_effort(sim);

	sim_run_to(sim, cycle);
	if (sim_effort(sim) / (NEAR_SPACING / 4) != before / (NEAR_SPACING / 4)) {
		keep_spread(checkpoints, sim);
		keep_near(checkpoints, sim);
	}
}

bool checkpoints_seek(struct checkpoints *checkpoints, struct sim *sim, uint64_t cycle, uint64_t effort)
{
	const struct sim *start = latest_up_to(checkpoints, cycle);

	if (sim_cycle(sim) > cycle ||
	    (sim_cycle(start) > sim_cycle(sim) && sim_effort(start) > sim_effort(sim) + NEAR_SPACING / 8))
		sim_copy(sim, start);
	for (uint64_t began = sim_effort(sim);;) {
		uint64_t from = sim_cycle(sim);
		bool arrived = sim_run_slice(sim, cycle, MIN(effort, (uint64_t)NEAR_SPACING));

		keep_spread(checkpoints, sim);
		if (arrived || (cycle - sim_cycle(sim)) / NEAR_REACH <= sim_cycle(sim) - from)
			keep_near(checkpoints, sim);
		if (arrived || sim_effort(sim) - began > effort)
			return arrived;
	}
}
