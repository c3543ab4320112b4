/* What a profiler reported for a launch. It is shown beside the simulation and never feeds it. */
#ifndef WARPSTEP_MODEL_MEASURED_H
#define WARPSTEP_MODEL_MEASURED_H

#include <stdbool.h>
#include <stdint.h>

#include "warpstep/base/arith.h"
#include "warpstep/model/warp_state.h"

enum measure {
	MEASURE_CYCLES,
	MEASURE_SECONDS,
	MEASURE_WARP_INSTRUCTIONS,
	MEASURE_THEORETICAL_OCCUPANCY_PCT,
	MEASURE_ACHIEVED_OCCUPANCY_PCT,
	MEASURE_ISSUE_ACTIVE_PCT,
	/* Blocks per SM, in the order of enum resource, so that MEASURE_LIMIT_BLOCKS + resource names one. */
	MEASURE_LIMIT_BLOCKS,
	MEASURE_LIMIT_WARPS,
	MEASURE_LIMIT_REGISTERS,
	MEASURE_LIMIT_SHARED,
	MEASURE_LIMIT_BARRIERS,
	/* Warp cycles per issued instruction: the sum over states that are not modelled, then each warp_state. */
	MEASURE_OTHER_STATES,
	MEASURE_FIRST_STATE,
	MEASURE_COUNT = MEASURE_FIRST_STATE + WARP_STATE_COUNT,
};

/* A report may lack any figure, and an unknown one is not zero. Zero-initialised is no report. */
struct measured {
	bool imported;  /* the kernel has the key, even if nothing is known */
	uint64_t known; /* a bit per measure */
	double values[MEASURE_COUNT];
};

/* Its key under `measured:`, as in "cycles", "limit_shared" or "long_scoreboard". */
const char *measure_key(enum measure measure);

static inline enum measure measure_of_state(enum warp_state state)
{
	return (enum measure)(MEASURE_FIRST_STATE + state);
}

static inline bool measured_has(const struct measured *measured, enum measure measure)
{
	return measured->known & bit(measure);
}

static inline void measured_set(struct measured *measured, enum measure measure, double value)
{
	measured->known |= bit(measure);
	measured->values[measure] = value;
}

#endif
