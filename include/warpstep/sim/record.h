/* Writes the overview (overview.h) and tells the observer of blocks, as the run goes. */
#ifndef WARPSTEP_SIM_RECORD_H
#define WARPSTEP_SIM_RECORD_H

#include "warpstep/sim/state.h"

/* Takes the samples that fall due up to the start of `cycle`. Nothing happens between the last cycle run and that. */
void record_samples(struct sim *sim, uint64_t cycle);
void record_arrival(struct sim *sim, uint32_t sm, uint32_t slot);
void record_departure(struct sim *sim, uint32_t sm, uint32_t slot);

/* An SM's running sums, brought up to the start of `cycle`. */
struct sm_sums {
	uint64_t issue_cycles, warp_cycles, active_cycles;
};

struct sm_sums record_sm_sums(const struct sim *sim, uint32_t index, uint64_t cycle);

#endif
