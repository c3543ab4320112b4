#include "warpstep/model/measured.h"

_Static_assert(MEASURE_COUNT <= 64, "struct measured has one bit for each");

static const char *const keys[MEASURE_FIRST_STATE] = {
	[MEASURE_CYCLES] = "cycles",
	[MEASURE_SECONDS] = "seconds",
	[MEASURE_WARP_INSTRUCTIONS] = "warp_instructions",
	[MEASURE_THEORETICAL_OCCUPANCY_PCT] = "theoretical_occupancy_pct",
	[MEASURE_ACHIEVED_OCCUPANCY_PCT] = "achieved_occupancy_pct",
	[MEASURE_ISSUE_ACTIVE_PCT] = "issue_active_pct",
	[MEASURE_LIMIT_BLOCKS] = "limit_blocks",
	[MEASURE_LIMIT_WARPS] = "limit_warps",
	[MEASURE_LIMIT_REGISTERS] = "limit_registers",
	[MEASURE_LIMIT_SHARED] = "limit_shared",
	[MEASURE_LIMIT_BARRIERS] = "limit_barriers",
	[MEASURE_OTHER_STATES] = "other_states",
};

const char *measure_key(enum measure measure)
{
	return measure < MEASURE_FIRST_STATE ? keys[measure] : warp_state_names[measure - MEASURE_FIRST_STATE].id;
}
