#include "warpstep/sim/replay.h"

#include <stddef.h>
#include <string.h>

#include "warpstep/base/hash.h"
#include "warpstep/sim/flow.h"

enum {
	STACK_DEPTH = 7,
	COPY_GROUPS = 8,
	NEIGHBOURS = 4,         /* warps; fitted to the achieved occupancy of memory-bound kernels */
	CALL_MARK = UINT16_MAX, /* in place of a loop's first line */
	LONGEST_COPY = 1 << 24, /* cycles; a time further ahead is a stale one that has wrapped around */
};

/* A loop and its tests left, or a call and the step to return to. */
struct entry {
	uint32_t loop, value;
};

/* Overlays the warp's frames. A program that needs only the first members gets only those. */
struct replay {
	uint32_t laps; /* jumps back so far, which warps that go the same way agree on */
	uint32_t depth;
	struct entry stack[STACK_DEPTH];
	uint32_t copies_due[COPY_GROUPS]; /* the open group's, then the closed ones', latest first */
};

static struct replay *replay_of(const struct sim *sim, struct warp *warp)
{
	return (struct replay *)frames_of(sim, warp);
}

uint32_t replay_frames(const struct program *program)
{
	size_t bytes = offsetof(struct replay, stack);

	for (uint32_t pc = 0; pc < program->length; pc++) {
		const struct instruction *instruction = &program->code[pc];

		if (instruction->variant >= VARIANT_ASYNC_COPY)
			bytes = sizeof(struct replay);
		if (instruction->branch.rule >= BRANCH_LOOP_EXIT && instruction->branch.executed)
			bytes = MAX(bytes, offsetof(struct replay, copies_due));
	}
	return (uint32_t)(bytes / sizeof(uint32_t));
}

static double fraction(uint64_t random)
{
	return (double)(random >> 11) * 0x1p-53;
}

/* The same for all warps of a block that have come the same way. */
static uint64_t block_random(const struct sim *sim, struct seat seat)
{
	return hash_mix(block_of(sim, seat)->key, (uint64_t)replay_of(sim, seat.warp)->laps << 16 | seat.warp->step);
}

uint64_t replay_access_random(const struct sim *sim, struct seat seat)
{
	return hash_mix(block_random(sim, seat), seat.warp->index / NEIGHBOURS);
}

static bool draws_taken(const struct sim *sim, struct seat seat, const struct branch *branch)
{
	if (branch->taken == 0 || branch->taken >= branch->executed)
		return branch->taken > 0;
	const double share = ratio(branch->taken, branch->executed);

	if (branch->rule == BRANCH_BY_BLOCK)
		return fraction(block_random(sim, seat)) < share;
	if (branch->rule != BRANCH_BY_RANK)
		return fraction(flow_random(sim, seat)) < share;
	const double rank = (seat.warp->index + fraction(block_random(sim, seat))) /
	                    footprint_of(sim, block_of(sim, seat)->kernel)->warps;

	return share < 0.5 ? rank < share : rank >= 1 - share;
}

/* Finds the loop among the current function's, or pushes it. Loops above it were left by another way. NULL when full.
 */
static struct entry *enter_loop(const struct sim *sim, struct seat seat, const struct branch *branch)
{
	struct replay *replay = replay_of(sim, seat.warp);

	for (uint32_t i = replay->depth; i-- > 0 && replay->stack[i].loop != CALL_MARK;) {
		if (replay->stack[i].loop == branch->loop) {
			replay->depth = i + 1;
			return &replay->stack[i];
		}
	}
	if (replay->depth == STACK_DEPTH)
		return NULL;
	replay->stack[replay->depth] =
		(struct entry){branch->loop, (uint32_t)((branch->tests_x256 + block_random(sim, seat) % 256) / 256)};
	return &replay->stack[replay->depth++];
}

static bool takes_loop_exit(const struct sim *sim, struct seat seat, const struct branch *branch)
{
	struct entry *entry = enter_loop(sim, seat, branch);

	if (!entry)
		return draws_taken(sim, seat, branch);
	if (entry->value > 1) {
		entry->value--;
		return !branch->leaves_if_taken;
	}
	const bool leaves = hash_below(block_random(sim, seat), RATE_ONE) < branch->agrees;

	replay_of(sim, seat.warp)->depth -= leaves;
	return leaves == branch->leaves_if_taken;
}

static uint16_t choose_jump_target(const struct sim *sim, struct seat seat, const struct step *step)
{
	const struct instruction *code = step->source - (seat.warp->step - (step->target - step->source->target));
	uint32_t line = step->source->target;
	double total = 0;

	for (uint32_t at = line; at; at = code[at].branch.next_case)
		total += (double)code[at].branch.executed;
	double left = total * fraction(flow_random(sim, seat));

	for (; code[line].branch.next_case && left >= (double)code[line].branch.executed;
	     line = code[line].branch.next_case)
		left -= (double)code[line].branch.executed;
	return (uint16_t)(step->target - step->source->target + line);
}

/* With no call to return from, it ends the warp. */
static uint16_t pop_call(struct replay *replay, const struct step *step)
{
	while (replay->depth > 0)
		if (replay->stack[--replay->depth].loop == CALL_MARK)
			return (uint16_t)replay->stack[replay->depth].value;
	return step->target;
}

/* Recursion is followed one level down: the counts do not say how deep it went. */
static bool may_call(const struct replay *replay, uint32_t return_step)
{
	for (uint32_t i = 0; i < replay->depth; i++)
		if (replay->stack[i].loop == CALL_MARK && replay->stack[i].value == return_step)
			return false;
	return replay->depth < STACK_DEPTH;
}

bool replay_branch(struct sim *sim, struct seat seat)
{
	struct warp *warp = seat.warp;
	struct replay *replay = replay_of(sim, warp);
	const struct step *step = step_of(sim, warp);
	const struct branch *branch = &step->source->branch;
	const bool taken =
		branch->rule == BRANCH_LOOP_EXIT ? takes_loop_exit(sim, seat, branch) : draws_taken(sim, seat, branch);

	if (!taken || (branch->rule == BRANCH_CALL && !may_call(replay, warp->step + 1U))) {
		warp->step++;
		return false;
	}
	const uint16_t target = branch->rule == BRANCH_RETURN ? pop_call(replay, step)
	                        : branch->indirect            ? choose_jump_target(sim, seat, step)
	                                                      : step->target;

	if (branch->rule == BRANCH_CALL)
		replay->stack[replay->depth++] = (struct entry){CALL_MARK, warp->step + 1U};
	replay->laps += target <= warp->step;
	warp->step = target;
	return true;
}

static uint64_t still_due(uint32_t low, uint64_t now)
{
	const uint32_t ahead = low - (uint32_t)now;

	return now + (ahead <= LONGEST_COPY ? ahead : 0);
}

void replay_copy_started(struct sim *sim, struct warp *warp, uint64_t due)
{
	uint32_t *open = replay_of(sim, warp)->copies_due;
	const uint64_t now = sim->gpu->cycle;

	*open = (uint32_t)CLAMP(due, still_due(*open, now), now + LONGEST_COPY);
}

/* The open group keeps its time, as groups arrive in order. */
void replay_commit_copies(struct sim *sim, struct warp *warp)
{
	uint32_t *groups = replay_of(sim, warp)->copies_due;

	memmove(groups + 1, groups, (COPY_GROUPS - 1) * sizeof *groups);
}

uint64_t replay_copies_due(struct sim *sim, struct warp *warp, uint32_t spared)
{
	return still_due(replay_of(sim, warp)->copies_due[MIN(spared + 1, COPY_GROUPS - 1U)], sim->gpu->cycle);
}
