/* Where a warp goes next: loops, conditions and divergence. Each function moves warp.step. */
#ifndef WARPSTEP_SIM_FLOW_H
#define WARPSTEP_SIM_FLOW_H

#include "warpstep/sim/state.h"

/* Passes the steps that take no issue slot. Free loads start at `from` or when their operands are there. */
void flow_to_next_instruction(struct sim *sim, struct seat seat, uint64_t from);
/* Leaves the bar, sleep, wait or work at which the warp was held. */
void flow_past_hold(struct sim *sim, struct seat seat);
/* Returns whether the warp jumped. */
bool flow_if(struct sim *sim, struct seat seat);
void flow_exit(struct sim *sim, struct seat seat);

/* The block's value of a step's range. Inside a work loop it belongs to the item. */
uint32_t flow_count(const struct sim *sim, const struct block *block, const struct step *step);
/* Whether the enclosing conditions keep every lower warp of the block from the current step. */
bool flow_is_first_warp(const struct sim *sim, struct seat seat);
/* The lanes of a warp that hold a thread. */
uint32_t flow_threads(const struct sim *sim, uint32_t kernel, uint32_t warp_index);
/* How far the warp is through its program, from 0 to 1. */
double flow_progress(const struct sim *sim, struct seat seat);
/* The key of a block or a work item: the same index gives the same draws. */
uint64_t flow_key(const struct sim *sim, uint32_t kernel, uint64_t index);
/* A draw that depends only on the seed, the block, the warp and how far the warp has come. */
uint64_t flow_random(const struct sim *sim, struct seat seat);

#endif
