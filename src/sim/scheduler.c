#include "warpstep/sim/scheduler.h"

#include "warpstep/sim/execute.h"
#include "warpstep/sim/policy.h"
#include "warpstep/sim/warp.h"

void schedulers_reset(struct sim *sim)
{
	const struct gpu *gpu = &sim->plan->gpu;

	for (uint32_t id = 0; id < sim->wakeups.members; id++)
		sim->schedulers[id] = (struct scheduler){
			.id = (uint16_t)id,
			.sm = (uint16_t)(id / gpu->schedulers),
			.slots = (uint8_t)((gpu->warps_per_sm + gpu->schedulers - 1 - id % gpu->schedulers) /
		                           gpu->schedulers),
			.soon_at = SIM_NEVER,
			.late_at = SIM_NEVER,
			.last_issue = SIM_NEVER,
		};
}

/* Takes the warps whose timers end by `now` out of `waiting`, and finds the earliest of the rest. */
static inline uint64_t take_due(const uint64_t *timers, uint64_t *waiting, uint64_t *earliest, uint64_t now)
{
	uint64_t due = 0, next = SIM_NEVER;

	for_each_bit(slot, *waiting) {
		bool ended = timers[slot] <= now;

		due |= (uint64_t)ended << slot;
		next = MIN(next, ended ? SIM_NEVER : timers[slot]);
	}
	*waiting &= ~due;
	*earliest = next;
	return due;
}

static inline void run_timers(struct sim *sim, struct scheduler *scheduler, uint64_t now)
{
	const uint64_t *timers = timer_of(sim, scheduler, 0);
	uint64_t due = 0;

	if (scheduler->soon_at <= now)
		due = take_due(timers, &scheduler->soon, &scheduler->soon_at, now);
	if (scheduler->late_at <= now)
		due |= take_due(timers, &scheduler->late, &scheduler->late_at, now);
	for_each_bit(slot, due)
		warp_wake(sim, seat_at(sim, scheduler, slot));
}

void schedulers_run_timers(struct sim *sim)
{
	uint64_t now = sim->gpu->cycle;
	const uint64_t *due = calendar_slot(&sim->wakeups, now);

	for (uint32_t word = 0; word < sim->wakeups.words; word++)
		for_each_bit(index, due[word])
			run_timers(sim, &sim->schedulers[word * 64 + index], now);
}

static inline void leave_port(struct scheduler *scheduler, uint32_t port, uint32_t slot)
{
	scheduler->ports[port].ready &= ~bit(slot);
	scheduler->wanted_ports &= (uint16_t) ~((uint32_t)!scheduler->ports[port].ready << port);
}

/* Runs the warp's next instruction, and charges its port with the cycles for which that makes it unavailable. */
static inline void issue(struct sim *sim, struct seat seat, uint64_t now)
{
	uint32_t port_index = step_of(sim, seat.warp)->port;
	struct port_state *port = &seat.scheduler->ports[port_index];
	uint64_t was_free = MAX(port_free_cycle(port), now + 1);

	leave_port(seat.scheduler, port_index, seat.warp->slot);
	seat.scheduler->used_ports |= (uint16_t)bit(port_index);
	sim->lines[seat.warp->step].issued++;
	sim->gpu->effort++;
	execute(sim, seat);
	port->busy += (uint32_t)(MAX(port_free_cycle(port), was_free) - was_free);
}

/* A second instruction goes along if it needs nothing from the first, and its port is free within the issue slot. */
static void issue_second(struct sim *sim, struct seat seat, uint64_t now)
{
	struct warp *warp = seat.warp;
	const struct step *first = &sim->plan->steps[warp->issued_step], *second = step_of(sim, warp);
	uint64_t slot_end = now + (first->port == second->port ? sim->plan->gpu.issue_interval : 1);
	bool one_queue = first->port == second->port && first->port >= PORT_LG_QUEUE;

	if (warp->cause != CAUSE_NONE || first->op > OP_ATOMIC_SHARED || second->op > OP_ATOMIC_SHARED || one_queue ||
	    !warp_operands_ready(sim, warp, now) || port_free_cycle(&seat.scheduler->ports[second->port]) >= slot_end)
		return;
	warp->second_step = warp->step;
	issue(sim, seat, now);
	warp_proceed(sim, seat, now + 1);
}

static inline void issue_picked(struct sim *sim, struct scheduler *scheduler, struct pick pick, uint64_t now)
{
	struct seat seat = seat_at(sim, scheduler, pick.slot);
	struct warp *warp = seat.warp;
	struct line_totals *line = &sim->lines[warp->step];
	uint64_t gap = now - scheduler->last_issue;

	if (warp->since < now)
		count_warp_cycles(sim, seat, now, line);
	line->state_cycles[WARP_SELECTED]++;
	warp->since = now + 1;
	warp->last_issue = now;
	warp->issued_step = warp->step;
	warp->issued_lanes = warp->lanes;
	warp->second_step = NO_STEP;

	scheduler->recent = (gap < RECENT_CYCLES ? scheduler->recent << gap : 0) | 1;
	scheduler->recent_blocks[now % RECENT_CYCLES] = warp->block;
	scheduler->last_issue = now;
	scheduler->last_slot = (uint8_t)pick.slot;
	scheduler->last_is_live = true;
	scheduler->rule = (uint8_t)pick.rule;
	scheduler->used_ports = 0;
	scheduler->issue_cycles++;

	issue(sim, seat, now);
	if (warp->cause == CAUSE_NONE)
		warp_proceed(sim, seat, now + 1);
	if (sim->plan->gpu.dual_issue)
		issue_second(sim, seat, now);
}

/* The warps whose ports are free on `cycle`. Lowers `next` to when the first of the other wanted ports is. */
static inline uint64_t eligible_on(const struct scheduler *scheduler, uint64_t cycle, uint64_t *next)
{
	uint64_t eligible = 0;

	for_each_bit(index, scheduler->wanted_ports) {
		const struct port_state *port = &scheduler->ports[index];
		bool is_free = port_free_cycle(port) <= cycle;

		eligible |= is_free ? port->ready : 0;
		*next = MIN(*next, is_free ? SIM_NEVER : port_free_cycle(port));
	}
	return eligible;
}

static inline uint64_t issue_free_at(const struct scheduler *scheduler, const struct gpu *gpu)
{
	return scheduler->last_issue == SIM_NEVER ? 0 : scheduler->last_issue + gpu->issue_interval;
}

static inline uint64_t pickable(struct scheduler *scheduler, const struct gpu *gpu, uint64_t eligible)
{
	if (gpu->warp_policy != WARP_POLICY_TWO_LEVEL)
		return eligible;
	policy_refill_active_set(scheduler, gpu->active_warps);
	return eligible & scheduler->active_set;
}

/* Returns the next cycle on which the scheduler has work. */
static inline uint64_t run_issue(struct sim *sim, struct scheduler *scheduler, uint64_t now)
{
	const struct gpu *gpu = &sim->plan->gpu;
	uint64_t next = SIM_NEVER, eligible = pickable(scheduler, gpu, eligible_on(scheduler, now, &next));

	if (eligible && issue_free_at(scheduler, gpu) <= now) {
		bool alone = !(eligible & (eligible - 1));

		issue_picked(sim, scheduler,
		             alone ? (struct pick){lowest_bit(eligible), PICK_ONLY_ELIGIBLE}
		                   : warp_policies[gpu->warp_policy](scheduler, eligible),
		             now);
		next = SIM_NEVER;
		eligible = pickable(scheduler, gpu, eligible_on(scheduler, now, &next));
	}
	if (eligible)
		lower_to(&next, issue_free_at(scheduler, gpu));
	return MIN(next, MIN(scheduler->soon_at, scheduler->late_at));
}

void schedulers_issue(struct sim *sim)
{
	uint64_t now = sim->gpu->cycle;
	const uint64_t *due = calendar_slot(&sim->wakeups, now);

	for (uint32_t word = 0; word < sim->wakeups.words; word++) {
		for_each_bit(index, due[word]) {
			uint32_t id = word * 64 + (uint32_t)index;

			calendar_set(&sim->wakeups, id, run_issue(sim, &sim->schedulers[id], now), now);
		}
	}
}

static void change_active_warps(struct sm *sm, uint32_t count, uint64_t now)
{
	sm->warp_cycles += sm->active_warps * (now - sm->counted_to);
	sm->active_cycles += sm->active_warps ? now - sm->counted_to : 0;
	sm->counted_to = now;
	sm->active_warps = count;
}

void scheduler_admit(struct sim *sim, struct seat seat)
{
	struct scheduler *scheduler = seat.scheduler;
	struct sm *sm = &sim->sms[scheduler->sm];
	uint64_t now = sim->gpu->cycle;

	change_active_warps(sm, sm->active_warps + 1, now);
	if (!scheduler->active)
		scheduler->active_since = now;
	scheduler->active |= bit(seat.warp->slot);
	scheduler->by_age[scheduler->active_count++] = (uint8_t)seat.warp->slot;
	seat.warp->phase = WARP_ACTIVE;
	seat.warp->since = now;
	calendar_hasten(&sim->wakeups, scheduler->id, now, now);
}

/* Stops whatever the warp is waiting for, and leaves the cycles that its timer had to go. */
static void withdraw(struct sim *sim, struct seat seat, uint64_t now)
{
	struct scheduler *scheduler = seat.scheduler;
	uint64_t *timers = timer_of(sim, scheduler, 0), others = ~bit(seat.warp->slot);

	count_warp_cycles(sim, seat, now, &sim->lines[seat.warp->step]);
	if (seat.warp->cause == CAUSE_NONE) {
		leave_port(scheduler, step_of(sim, seat.warp)->port, seat.warp->slot);
		timers[seat.warp->slot] = now;
	}
	if (timers[seat.warp->slot] != SIM_NEVER)
		timers[seat.warp->slot] = seat.warp->cause == CAUSE_SLEEP ? timers[seat.warp->slot] - now : 0;
	scheduler->soon &= others;
	scheduler->late &= others;
	take_due(timers, &scheduler->soon, &scheduler->soon_at, now);
	take_due(timers, &scheduler->late, &scheduler->late_at, now);
	calendar_hasten(&sim->wakeups, scheduler->id, now, now);
}

void scheduler_dismiss(struct sim *sim, struct seat seat, enum warp_phase phase)
{
	struct scheduler *scheduler = seat.scheduler;
	struct sm *sm = &sim->sms[scheduler->sm];
	uint64_t now = sim->gpu->cycle, others = ~bit(seat.warp->slot);

	if (phase == WARP_INACTIVE)
		withdraw(sim, seat, now);
	else
		seat.warp->cause = CAUSE_NONE;
	change_active_warps(sm, sm->active_warps - 1, now);
	policy_remove_from_ages(scheduler, seat.warp->slot);
	scheduler->active &= others;
	scheduler->active_set &= others;
	scheduler->long_waits &= others;
	scheduler->last_is_live &= scheduler->last_slot != seat.warp->slot;
	if (!scheduler->active)
		scheduler->active_cycles += now - scheduler->active_since;
	seat.warp->phase = (uint8_t)phase;
}
