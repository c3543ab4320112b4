#include "warpstep/report/ids.h"

const char *status_id(enum sim_status status)
{
	static const char *const ids[] = {
		[SIM_RUNNING] = "cycle_limit",
		[SIM_FINISHED] = "finished",
		[SIM_DEADLOCK] = "deadlock",
		[SIM_LAUNCH_ERROR] = "launch_error",
	};

	return ids[status];
}

const char *hold_id(enum hold hold)
{
	static const char *const ids[] = {
		[HOLD_NONE] = NULL,
		[HOLD_NOT_LAUNCHED] = "not_launched",
		[HOLD_STREAM] = "stream",
		[HOLD_DEFAULT_STREAM] = "default_stream",
		[HOLD_LAUNCH_LATENCY] = "launch_latency",
		[HOLD_PROCESS] = "process",
		[HOLD_DEBUGGER] = "debugger",
		[HOLD_KERNEL_AHEAD] = "kernel_ahead",
		[HOLD_PRIORITY] = "priority",
		[HOLD_KERNEL_LIMIT] = "kernel_limit",
		[HOLD_RESOURCE] = "resource",
		[HOLD_ASSIGNED_SM] = "assigned_sm",
		[HOLD_CLUSTER] = "cluster",
		[HOLD_COOPERATIVE] = "cooperative",
		[HOLD_DISPATCH] = "dispatch",
	};

	return ids[hold];
}

const char *block_phase_id(enum block_phase phase)
{
	static const char *const ids[] = {[BLOCK_ABSENT] = "free",
	                                  [BLOCK_STARTING] = "starting",
	                                  [BLOCK_RUNNING] = "running",
	                                  [BLOCK_SAVING] = "saving",
	                                  [BLOCK_RESTORING] = "restoring"};

	return ids[phase];
}
