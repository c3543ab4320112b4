/* A warp between two instructions: its scoreboard, what it waits for, and when it is ready again. */
#ifndef WARPSTEP_SIM_WARP_H
#define WARPSTEP_SIM_WARP_H

#include "warpstep/sim/state.h"

/* The timer of a parked warp, which only another warp or block can release. */
#define PARKED SIM_NEVER

/* Makes the warp wait until a cycle after this one, or parks it. */
void warp_hold(struct sim *sim, struct seat seat, enum warp_cause cause, enum warp_state state, uint64_t until);
/* Gives a parked warp, on any scheduler, a time to go on. */
void warp_release(struct sim *sim, struct seat seat, uint64_t when);
/* Its timer has run out. */
void warp_wake(struct sim *sim, struct seat seat);
/* Goes on from its current step at cycle `from`: to the next instruction, and to ready once that has its operands. */
void warp_proceed(struct sim *sim, struct seat seat, uint64_t from);
/* Starts an inactive warp, or resumes it where it was preempted. */
void warp_activate(struct sim *sim, struct seat seat);

/* Notes that the warp's current step, issued on `issued`, delivers its result on `due`. */
void warp_expect(struct sim *sim, struct warp *warp, uint64_t issued, uint64_t due, enum memory_level level);
/* When the current step's operands are all there, if that is after `from`. Sets `awaited` to the last to come. */
uint64_t warp_operands_due(const struct sim *sim, struct warp *warp, uint64_t from);
bool warp_operands_ready(const struct sim *sim, struct warp *warp, uint64_t now);

#endif
