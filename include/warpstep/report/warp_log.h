/* The states of one SM's warps over a run, as a list of changes. */
#ifndef WARPSTEP_REPORT_WARP_LOG_H
#define WARPSTEP_REPORT_WARP_LOG_H

#include "warpstep/sim/inspect.h"

enum { WARP_LOG_MAX_SLICES = 250000, WARP_LOG_SLOTS = GPU_MAX_WARPS_PER_SM + GPU_MAX_SCHEDULERS };

/* One warp in one state at one instruction, for start <= cycle < end. */
struct warp_slice {
	uint64_t start, end; /* `end` is SIM_NEVER while it lasts */
	uint32_t pc;
	uint8_t slot, state, kernel, block_slot, index;
};

/* Zero-initialised is empty. Free `slices`. */
struct warp_log {
	struct warp_slice *slices;
	size_t count;
	uint32_t open[WARP_LOG_SLOTS]; /* 1 + the index of each slot's lasting slice, or 0 */
	uint64_t until;                /* the last cycle sampled */
	bool full;
};

/* Returns the cycle on which it must next be called, or SIM_NEVER once the log is full. */
uint64_t warp_log_sample(struct warp_log *log, const struct sim *sim, uint32_t sm);

#endif
