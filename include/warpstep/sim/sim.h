/*
 * The simulator. Its state is a function of the scenario and the cycle: it shows cycle N after everything that
 * happens on N has happened. Within a cycle, blocks retire, then blocks are placed, then the schedulers issue.
 */
#ifndef WARPSTEP_SIM_SIM_H
#define WARPSTEP_SIM_SIM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "warpstep/model/scenario.h"

#define SIM_NEVER UINT64_MAX
/* Time stops here, so that no counter can overflow. */
#define SIM_LAST_CYCLE (10 * SCENARIO_MAX_CYCLE)

enum sim_status { SIM_RUNNING, SIM_FINISHED, SIM_DEADLOCK, SIM_LAUNCH_ERROR };

/* One stay of a block on an SM. A block that is preempted has several. */
struct block_span {
	uint64_t block;      /* a child kernel's blocks are numbered on through its launches */
	uint64_t start, end; /* resident for start <= cycle < end; `end` is SIM_NEVER while it still is */
	uint16_t kernel, sm;
	uint8_t slot;
	bool resumed;   /* it began by being restored */
	bool preempted; /* it ended by being saved */
};

struct sim_options {
	bool overview;         /* keep the summary in overview.h */
	bool tick_every_cycle; /* never skip: slow, and the reference for tests */
	/* Called when a block arrives on an SM, and again when it leaves. Copies do not inherit it. */
	void (*on_block)(void *context, const struct block_span *span);
	void *context;
};

struct sim;

/*
 * Starts at cycle 0. If any launch fails (occupancy.h) nothing runs, and the status is SIM_LAUNCH_ERROR.
 * The scenario must outlive the simulator and its copies. Simulators share nothing, so each may have a thread.
 */
struct sim *sim_create(const struct scenario *scenario, struct sim_options options);
/* The same with another seed. */
struct sim *sim_create_seeded(const struct scenario *scenario, uint64_t seed, struct sim_options options);
struct sim *sim_clone(const struct sim *sim);
/* Both descend from one sim_create. */
void sim_copy(struct sim *to, const struct sim *from);
/* `sim` may be NULL. */
void sim_free(struct sim *sim);
size_t sim_size(const struct sim *sim);

const struct scenario *sim_scenario(const struct sim *sim);
enum sim_status sim_status(const struct sim *sim);
uint64_t sim_cycle(const struct sim *sim);
/* The work done since cycle 0, in about the cost of one warp instruction. */
uint64_t sim_effort(const struct sim *sim);

/* Goes forward to `cycle`, or to the end of the run if that is sooner. */
void sim_run_to(struct sim *sim, uint64_t cycle);
/* The same for at most about `effort` warp instructions' worth of work. Returns whether it got there. */
bool sim_run_slice(struct sim *sim, uint64_t cycle, uint64_t effort);
/*
 * The next cycle on which anything can change, or SIM_NEVER. Before it every warp keeps its state, except that
 * those which issued on this cycle leave WARP_SELECTED on the next.
 */
uint64_t sim_next_activity(const struct sim *sim);

#endif
