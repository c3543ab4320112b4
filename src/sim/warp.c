#include "warpstep/sim/warp.h"

#include "warpstep/sim/block.h"
#include "warpstep/sim/flow.h"
#include "warpstep/sim/scheduler.h"

enum {
	SHORT_TIMER = 48,          /* cycles; only speed depends on it */
	LONGEST_RESULT = 1U << 30, /* cycles, so that 32 bits can hold a result's times */
};

static inline void start_timer(struct sim *sim, struct seat seat, uint64_t until)
{
	struct scheduler *scheduler = seat.scheduler;

	*timer_of(sim, scheduler, seat.warp->slot) = until;
	if (until - sim->gpu->cycle <= SHORT_TIMER) {
		scheduler->soon |= bit(seat.warp->slot);
		lower_to(&scheduler->soon_at, until);
	} else if (until != PARKED) {
		scheduler->late |= bit(seat.warp->slot);
		lower_to(&scheduler->late_at, until);
	}
}

void warp_hold(struct sim *sim, struct seat seat, enum warp_cause cause, enum warp_state state, uint64_t until)
{
	const uint64_t long_states =
		bit(WARP_LONG_SCOREBOARD) | bit(WARP_BARRIER) | bit(WARP_SLEEPING) | bit(WARP_DRAIN) | bit(WARP_MEMBAR);

	seat.warp->cause = (uint8_t)cause;
	seat.warp->state = (uint8_t)state;
	seat.scheduler->long_waits |= (long_states >> state & 1) << seat.warp->slot;
	start_timer(sim, seat, until);
}

void warp_release(struct sim *sim, struct seat seat, uint64_t when)
{
	start_timer(sim, seat, when);
	calendar_hasten(&sim->wakeups, seat.scheduler->id, when, sim->gpu->cycle);
}

static bool names_overlap(const struct step *reader, const struct step *writer)
{
	uint64_t common = 0;

	for (int i = 0; i < NAME_SET_WORDS; i++)
		common |= reader->source->reads.words[i] & writer->source->writes.words[i];
	return common != 0;
}

uint64_t warp_operands_due(const struct sim *sim, struct warp *warp, uint64_t from)
{
	const struct step *steps = sim->plan->steps, *reader = &steps[warp->step];
	uint64_t latest = from;

	for (uint32_t i = 0; i < warp->pending_count; i++) {
		const struct pending_write *write = &warp->pending[i];
		const struct step *writer = &steps[write->step];
		uint64_t due = widen_cycle(write->due, from);

		if (due > latest && reader->reads & writer->writes &&
		    (!reader->many_names || names_overlap(reader, writer))) {
			latest = due;
			warp->awaited = *write;
		}
	}
	return latest;
}

bool warp_operands_ready(const struct sim *sim, struct warp *warp, uint64_t now)
{
	return warp_operands_due(sim, warp, now) == now;
}

static inline void forget_arrived(struct warp *warp, uint64_t now)
{
	uint32_t kept = 0;

	for (uint32_t i = 0; i < warp->pending_count; i++) {
		warp->pending[kept] = warp->pending[i];
		kept += widen_cycle(warp->pending[i].due, now) > now;
	}
	warp->pending_count = (uint8_t)kept;
}

void warp_expect(struct sim *sim, struct warp *warp, uint64_t issued, uint64_t due, enum memory_level level)
{
	uint64_t now = sim->gpu->cycle;
	uint32_t index = 0;

	due = MIN(due, now + LONGEST_RESULT);
	forget_arrived(warp, now);
	while (index < warp->pending_count && warp->pending[index].step != warp->step)
		index++;
	if (index == sim->plan->pending_writes) /* only a free load can find the scoreboard full: it shares an entry */
		index--;
	if (index == warp->pending_count)
		warp->pending_count++;
	else if (widen_cycle(warp->pending[index].due, now) > due)
		return;
	warp->pending[index] = (struct pending_write){(uint32_t)due, (uint32_t)issued, warp->step, (uint8_t)level};
}

/* With a full scoreboard, when an entry comes free for the current step's result. */
static uint64_t scoreboard_free_at(struct warp *warp, uint64_t from)
{
	const struct pending_write *first = warp->pending;

	for (uint32_t i = 0; i < warp->pending_count; i++) {
		if (warp->pending[i].step == warp->step)
			return from;
		if (widen_cycle(warp->pending[i].due, from) < widen_cycle(first->due, from))
			first = &warp->pending[i];
	}
	warp->awaited = *first;
	return MAX(widen_cycle(first->due, from), from);
}

static inline void make_ready(struct seat seat, const struct step *step, uint64_t from)
{
	struct port_state *port = &seat.scheduler->ports[step->port];

	seat.warp->cause = CAUSE_NONE;
	seat.warp->busy_mark = port_busy_before(port, from);
	port->ready |= bit(seat.warp->slot);
	seat.scheduler->wanted_ports |= (uint16_t)bit(step->port);
}

/* A warp ends once its results have come and its stores have gone. */
static void wind_down(struct sim *sim, struct seat seat, uint64_t from)
{
	struct warp *warp = seat.warp;
	uint64_t results = warp_operands_due(sim, warp, from), end = MAX(results, warp->accesses_done);

	if (end == sim->gpu->cycle)
		block_warp_exits(sim, seat);
	else if (results == end && results > from && warp->awaited.level == LEVEL_NONE)
		warp_hold(sim, seat, CAUSE_RESULT, sim->plan->steps[warp->awaited.step].result_state, end);
	else
		warp_hold(sim, seat, CAUSE_ACCESSES, WARP_DRAIN, end);
}

void warp_proceed(struct sim *sim, struct seat seat, uint64_t from)
{
	struct warp *warp = seat.warp;

	if (!step_of(sim, warp)->takes_slot) {
		flow_to_next_instruction(sim, seat, from);
		if (step_of(sim, warp)->op == STEP_END) {
			wind_down(sim, seat, from);
			return;
		}
	}
	const struct step *step = step_of(sim, warp);
	uint64_t due = warp_operands_due(sim, warp, from);

	if (due == from && warp->pending_count == sim->plan->pending_writes && step->writes)
		due = scoreboard_free_at(warp, from);
	if (due > from)
		warp_hold(sim, seat, CAUSE_RESULT, sim->plan->steps[warp->awaited.step].result_state, due);
	else
		make_ready(seat, step, from);
}

void warp_wake(struct sim *sim, struct seat seat)
{
	struct warp *warp = seat.warp;
	const struct step *step = step_of(sim, warp);
	uint64_t now = sim->gpu->cycle, waited = now - warp->since;

	sim->lines[warp->step].state_cycles[warp->state] += waited;
	warp->since = now;
	seat.scheduler->long_waits &= ~bit(seat.warp->slot);
	if (waited >= LONGEST_RESULT)
		warp->pending_count = 0;
	if (warp->cause == CAUSE_RESULT && step->takes_slot && warp->pending_count < sim->plan->pending_writes) {
		make_ready(seat, step, now);
		return;
	}
	if (warp->cause != CAUSE_RESULT && warp->cause != CAUSE_BRANCH && warp->cause != CAUSE_NONE &&
	    step->op != STEP_END)
		flow_past_hold(sim, seat);
	forget_arrived(warp, now);
	warp_proceed(sim, seat, now);
}

void warp_activate(struct sim *sim, struct seat seat)
{
	struct warp *warp = seat.warp;
	uint64_t left = *timer_of(sim, seat.scheduler, seat.warp->slot);

	scheduler_admit(sim, seat);
	warp->pending_count = 0;
	warp->accesses_done = 0;
	if (left == 0)
		warp_wake(sim, seat);
	else
		warp_hold(sim, seat, warp->cause, warp->state, left == PARKED ? PARKED : sim->gpu->cycle + left);
}
