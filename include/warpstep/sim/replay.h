/*
 * What only machine code does. Its counts say how often each way was taken; a warp draws its own way from them, and
 * keeps its place in loops and calls on a small stack in its frames.
 */
#ifndef WARPSTEP_SIM_REPLAY_H
#define WARPSTEP_SIM_REPLAY_H

#include "warpstep/sim/state.h"

/* The frames that a warp of this program needs. */
uint32_t replay_frames(const struct program *program);

/* Neighbouring warps read neighbouring addresses, so they share a draw: they hit, miss and are delayed together. */
uint64_t replay_access_random(const struct sim *sim, struct seat seat);

/* Moves the warp on from a branch, and returns whether it jumped. */
bool replay_branch(struct sim *sim, struct seat seat);

/* Asynchronous copies are waited for by group. */
void replay_copy_started(struct sim *sim, struct warp *warp, uint64_t due);
void replay_commit_copies(struct sim *sim, struct warp *warp);
/* When all but the latest `spared` groups have arrived; now, if they have. */
uint64_t replay_copies_due(struct sim *sim, struct warp *warp, uint32_t spared);

#endif
