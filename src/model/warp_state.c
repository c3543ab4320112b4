#include "warpstep/model/warp_state.h"

#include "warpstep/base/arith.h"

const struct warp_state_name warp_state_names[WARP_STATE_COUNT] = {
	[WARP_SELECTED] = {"selected", "Selected", "issued", '>', "issuing an instruction"},
	[WARP_NOT_SELECTED] = {"not_selected", "Not Selected", "ready", 'r', "ready, but another warp was picked"},
	[WARP_WAIT] = {"wait", "Wait", "math", 'w', "waiting for an arithmetic result"},
	[WARP_SHORT_SCOREBOARD] = {"short_scoreboard", "Short Scoreboard", "shared", 's',
                                   "waiting for shared memory, a shuffle or a special function"},
	[WARP_LONG_SCOREBOARD] = {"long_scoreboard", "Long Scoreboard", "memory", 'M', "waiting for global memory"},
	[WARP_BARRIER] = {"barrier", "Barrier", "barrier", 'b', "waiting for the other warps of its block"},
	[WARP_MATH_THROTTLE] = {"math_pipe_throttle", "Math Pipe Throttle", "pipe", 'p',
                                "waiting for a busy arithmetic pipe"},
	[WARP_MIO_THROTTLE] = {"mio_throttle", "MIO Throttle", "s-queue", 'q', "held by a full shared-memory queue"},
	[WARP_LG_THROTTLE] = {"lg_throttle", "LG Throttle", "M-queue", 'Q', "held by a full global-memory queue"},
	[WARP_TEX_THROTTLE] = {"tex_throttle", "Tex Throttle", "t-queue", 't',
                               "held by a full texture queue, which also feeds a shared FP64 unit"},
	[WARP_BRANCH_RESOLVING] = {"branch_resolving", "Branch Resolving", "branch", 'j',
                                   "waiting for a branch target"},
	[WARP_MEMBAR] = {"membar", "Membar", "fence", 'f', "waiting at a fence for its earlier accesses"},
	[WARP_DRAIN] = {"drain", "Drain", "drain", 'd', "finished, but its memory accesses are not"},
	[WARP_SLEEPING] = {"sleeping", "Sleeping", "asleep", 'z', "asleep"},
};

enum warp_state warp_state_heaviest(const double weights[WARP_STATE_COUNT], uint64_t among)
{
	enum warp_state heaviest = (enum warp_state)lowest_bit(among);

	for_each_bit(state, among)
		if (weights[state] > weights[heaviest])
			heaviest = (enum warp_state)state;
	return heaviest;
}
