/* What the simulator derives from a scenario once and never changes. Copies of a simulator share it. */
#ifndef WARPSTEP_SIM_PLAN_H
#define WARPSTEP_SIM_PLAN_H

#include <stdbool.h>
#include <stdint.h>

#include "warpstep/model/occupancy.h"
#include "warpstep/model/scenario.h"
#include "warpstep/sim/inspect.h"

/* Rates need fractions of a cycle. "Fine" times count 1/65,536ths. */
enum { FINE_BITS = 16 };

/* Results that one warp can have outstanding. Past this it waits for the earliest. */
enum { MOST_PENDING_WRITES = 32 };

/* An instruction, decoded for speed. All kernels' steps lie in one array, each kernel's followed by an end step. */
struct step {
	uint64_t reads, writes;           /* the name sets folded to one word: exact up to 64 names, else a filter */
	const struct instruction *source; /* NULL at the end */
	uint32_t latency;                 /* of a result that does not come from memory */
	uint32_t interval;                /* fine cycles for which it keeps a math pipe */
	uint16_t target;                  /* index of a step; for a launch, of a kernel */
	uint16_t opener;                  /* the enclosing repeat, if, else or work, or NO_STEP */
	uint16_t draw;                    /* which of the kernel's ranges this is */
	uint8_t op;                       /* enum op, or STEP_END */
	uint8_t port;                     /* enum port */
	uint8_t result_state;             /* enum warp_state of a warp that waits for its result */
	uint8_t frame;                    /* which of the warp's frames a loop or an if uses */
	uint8_t stall;                    /* machine code: cycles until the warp may issue again; 0: the next */
	bool takes_slot;
	bool many_names;
	bool fewer_lanes; /* machine code that ran on part of a warp */
	bool may_end;     /* a warp that is held here might reach the end without issuing again */
};

enum { STEP_END = OP_END_WORK + 1, NO_STEP = UINT16_MAX, NO_FRAME = UINT8_MAX };

/* A step's part of one pass through its enclosing loop, or through the program, from 0 to 1. */
struct share {
	float before, own;
};

struct kernel_plan {
	struct occupancy occupancy;
	uint64_t blocks;
	uint32_t threads, cluster;
	uint32_t first_step;
	uint32_t stream, process; /* each named by the first kernel that has it */
	int32_t priority;         /* clamped to the GPU's levels */
	double machine_length;    /* machine code: rough instructions per warp */
};

struct plan {
	const struct scenario *scenario;
	struct gpu gpu;
	uint64_t seed;
	uint32_t users;
	bool launchable;
	bool several_processes;

	struct kernel_plan *kernels;
	struct step *steps;
	struct share *shares;
	uint32_t step_count;
	uint16_t *sm_order; /* in which ties are broken */

	uint32_t warp_slots;                          /* per scheduler */
	uint32_t block_slots;                         /* per SM: as many as these kernels can fill */
	uint32_t register_files;                      /* per SM */
	uint32_t frames, pending_writes;              /* per warp */
	uint32_t most_warps;                          /* in any block */
	uint64_t link_sector, l2_sector, dram_sector; /* fine cycles to move one sector */
};

struct plan *plan_create(const struct scenario *scenario, uint64_t seed);
void plan_release(struct plan *plan);

/* Fills in the steps and shares of one kernel, and raises `frames` and `pending_writes` to its needs. */
void plan_decode(struct plan *plan, uint32_t kernel);

#endif
