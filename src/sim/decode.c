/* Turns a kernel's program into steps for one GPU. */
#include "warpstep/sim/plan.h"

#include <stdlib.h>

#include "warpstep/base/alloc.h"
#include "warpstep/base/arith.h"
#include "warpstep/sim/replay.h"

/* Cycles, as in the control bits that nvcc 13.0 gives code for sm_75 and sm_90. */
enum { GUARD_LATENCY = 13, BRANCH_STALL = 5, LONGEST_STALL = 15 };

/* The share of its peak that a shared FP64 unit reaches in Nsight Compute's sobelDouble sample, which it bounds. */
enum { SHARED_FP64_PCT = 85 };

static uint64_t fold(const struct name_set *set)
{
	uint64_t folded = 0;

	for (int i = 0; i < NAME_SET_WORDS; i++)
		folded |= set->words[i];
	return folded;
}

static void decode_math(const struct gpu *gpu, const struct instruction *instruction, struct step *step)
{
	const enum math_pipe pipe = instruction->pipe;
	bool shared_unit = pipe == MATH_FP64 && gpu->fp64_shared;
	uint32_t lanes = WARP_LANES * (shared_unit ? 1 : gpu->schedulers);

	step->port = shared_unit ? PORT_TEX_QUEUE : (uint8_t)pipe;
	step->latency = gpu->latency.math[pipe];
	step->interval = (lanes << FINE_BITS) / gpu->throughput[pipe];
	step->result_state = shared_unit || pipe == MATH_SFU ? WARP_SHORT_SCOREBOARD : WARP_WAIT;
	if (instruction->work_pct) {
		step->interval = (uint32_t)MIN((uint64_t)step->interval * instruction->work_pct / 100, UINT32_MAX);
		step->latency = MAX(step->latency, step->interval >> FINE_BITS);
	}
}

static void decode_unit(const struct gpu *gpu, const struct instruction *instruction, struct step *step)
{
	switch (instruction->op) {
	case OP_MATH:
		decode_math(gpu, instruction, step);
		break;
	case OP_SHUFFLE:
	case OP_LOAD_SHARED:
	case OP_STORE_SHARED:
	case OP_ATOMIC_SHARED:
		step->port = PORT_MIO_QUEUE;
		step->latency = instruction->op == OP_SHUFFLE ? gpu->latency.shuffle : gpu->latency.shared;
		step->result_state = WARP_SHORT_SCOREBOARD;
		break;
	case OP_LOAD_GLOBAL:
	case OP_STORE_GLOBAL:
	case OP_ATOMIC_GLOBAL:
		step->port = instruction->variant == VARIANT_TEXTURE ? PORT_TEX_QUEUE : PORT_LG_QUEUE;
		step->result_state = WARP_LONG_SCOREBOARD;
		break;
	default:
		step->port = PORT_NONE;
		step->latency = gpu->latency.math[MATH_INT];
		step->result_state = WARP_WAIT;
	}
}

/* Integer multiplies run on the FMA pipe. Only where FP32 has a second one do the two not compete. */
static void adapt_units(const struct gpu *gpu, struct step *step)
{
	if (step->port == MATH_IMAD && gpu->throughput[MATH_FP32] == gpu->throughput[MATH_IMAD])
		step->port = MATH_FP32;
	if (step->op == OP_MATH && step->port == PORT_TEX_QUEUE)
		step->interval = (uint32_t)MIN((uint64_t)step->interval * 100 / SHARED_FP64_PCT, UINT32_MAX);
	if (step->source->feeds_guard)
		step->latency = MAX(step->latency, GUARD_LATENCY);
}

/* The source page does not show the compiler's stall counts, so the regular ones are put back. */
static void adapt_to_machine_code(const struct gpu *gpu, struct step *steps, uint32_t length)
{
	for (uint32_t pc = 0; pc < length; pc++)
		adapt_units(gpu, &steps[pc]);
	for (struct step *step = steps; step < steps + length; step++) {
		const uint32_t interval = step->interval >> FINE_BITS;

		if (step->source->stall > 1)
			step->stall = (uint8_t)step->source->stall;
		else if (step->op == OP_BRANCH)
			step->stall = BRANCH_STALL;
		else if (step->port < MATH_PIPE_COUNT && step->port != MATH_SFU && step->port == step[1].port &&
		         interval > 1)
			step->stall = (uint8_t)MIN(interval, LONGEST_STALL);
	}
}

static double machine_length(const struct program *program)
{
	double length = 0;

	for (uint32_t pc = 0; pc < program->length; pc++)
		length += ratio(program->code[pc].branch.executed, program->code[0].branch.executed);
	return MAX(length, 1);
}

static double mean(struct range range)
{
	return ((double)range.low + range.high) / 2;
}

/* Weighs each step by its issue slots or its sleep, for the progress bars. */
static void assign_shares(const struct program *program, struct share *shares)
{
	double *weight = alloc_zeroed(program->length + 1, sizeof *weight);
	double *before = alloc_zeroed(program->length + 1, sizeof *before);
	double pass[PROGRAM_MAX_DEPTH + 1] = {0}; /* weight of one pass through each open loop */
	uint32_t level = 0;

	for (uint32_t pc = 0; pc < program->length; pc++) {
		const struct instruction *instruction = &program->code[pc];

		before[pc] = pass[level];
		if (instruction->op == OP_REPEAT) {
			pass[++level] = 0;
		} else if (instruction->op == OP_END_REPEAT) {
			weight[instruction->target] = pass[level] * mean(program->code[instruction->target].count);
			pass[--level] += weight[instruction->target];
		} else {
			weight[pc] = instruction->op == OP_SLEEP ? mean(instruction->count) : 1;
			pass[level] += weight[pc];
		}
	}
	for (uint32_t pc = 0; pc < program->length; pc++) {
		const struct instruction *instruction = &program->code[pc];
		double whole = MAX(pass[level], 1);

		shares[pc] = (struct share){(float)(before[pc] / whole), (float)(weight[pc] / whole)};
		if (instruction->op == OP_REPEAT)
			pass[++level] = before[instruction->target];
		else if (instruction->op == OP_END_REPEAT)
			level--;
	}
	shares[program->length].before = 1;
	free(weight);
	free(before);
}

void plan_decode(struct plan *plan, uint32_t kernel)
{
	const struct program *program = &plan->scenario->kernels[kernel].program;
	uint32_t first = plan->kernels[kernel].first_step, producers = 0;
	struct step *steps = &plan->steps[first];
	uint16_t openers[PROGRAM_MAX_DEPTH + 1] = {NO_STEP}, draws = 0;

	for (uint32_t pc = 0; pc < program->length; pc++) {
		const struct instruction *instruction = &program->code[pc];
		enum op op = instruction->op;

		steps[pc] = (struct step){
			.reads = fold(&instruction->reads),
			.writes = fold(&instruction->writes),
			.source = instruction,
			.target = (uint16_t)(instruction->target + (op == OP_LAUNCH ? 0 : first)),
			.opener = openers[instruction->depth],
			.draw = instruction->count.low < instruction->count.high ? draws++ : 0,
			.op = (uint8_t)op,
			.frame = op == OP_IF || op >= OP_ELSE ? (uint8_t)instruction->depth : NO_FRAME,
			.takes_slot = instruction_takes_slot(instruction),
			.many_names = program->name_count > 64,
			.fewer_lanes = instruction->lanes > 0 && instruction->lanes < WARP_LANES,
		};
		decode_unit(&plan->gpu, instruction, &steps[pc]);
		if (op == OP_IF || op == OP_ELSE || op == OP_REPEAT || op == OP_WORK)
			openers[instruction->depth + 1] = (uint16_t)(first + pc);
		producers += steps[pc].writes != 0;
	}
	steps[program->length] =
		(struct step){.op = STEP_END, .port = PORT_NONE, .opener = NO_STEP, .reads = UINT64_MAX};
	if (program->machine_code) {
		adapt_to_machine_code(&plan->gpu, steps, program->length);
		plan->frames = MAX(plan->frames, replay_frames(program));
	}
	assign_shares(program, &plan->shares[first]);
	for (uint32_t pc = 0; pc < program->length; pc++)
		if (steps[pc].frame != NO_FRAME)
			plan->frames = MAX(plan->frames, steps[pc].frame + 1U);
	plan->pending_writes = MAX(plan->pending_writes, MIN(producers, (uint32_t)MOST_PENDING_WRITES));
	plan->kernels[kernel].machine_length = machine_length(program);
}
