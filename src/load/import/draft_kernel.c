/* The launch, and the results to show beside the simulation's. */
#include <math.h>
#include <stdio.h>

#include "warpstep/base/arith.h"
#include "warpstep/load/import/choose.h"
#include "warpstep/load/import/draft.h"
#include "warpstep/model/occupancy.h"

enum { ASSUMED_WAVES = 4, WIDEST_ROUNDING = 1024 };

/* The byte counts that print as one rounded size. */
struct size_range {
	uint32_t low, high;
	bool known;
};

static void set_shape(struct draft *draft, const char *key, const char *note, struct dim3 shape)
{
	if (shape.z > 1)
		draft_set(draft, SECTION_KERNEL, key, note, "%ux%ux%u", shape.x, shape.y, shape.z);
	else if (shape.y > 1)
		draft_set(draft, SECTION_KERNEL, key, note, "%ux%u", shape.x, shape.y);
	else
		draft_set(draft, SECTION_KERNEL, key, note, "%u", shape.x);
}

/* Returns false when neither the files nor a flag give it. */
static bool read_shape(struct draft *draft, const char *key, enum ncu_metric whole, enum ncu_metric total,
                       struct dim3 *shape)
{
	bool read = draft_shape(draft, whole, shape);

	if (!read) {
		*shape = (struct dim3){1, 1, 1};
		read = draft_count(draft, total, &shape->x);
	}
	set_shape(draft, key, "read", *shape);
	return read || draft_flag(draft, key);
}

static void read_launch(struct draft *draft, struct kernel *kernel)
{
	const bool grid = read_shape(draft, "grid", NCU_GRID, NCU_GRID_SIZE, &kernel->grid),
		   block = read_shape(draft, "block", NCU_BLOCK, NCU_BLOCK_SIZE, &kernel->block),
		   registers = draft_count(draft, NCU_REGISTERS, &kernel->registers) || draft_flag(draft, "registers");
	const char *what = draft->compiled ? "the compiler's output" : "this part of the report";

	draft_set(draft, SECTION_KERNEL, "registers", "read", "%u", kernel->registers);
	if (!block || !registers) {
		draft_fail(draft, (struct place){.file = draft->file},
		           "%s does not say how the kernel is launched; add%s%s%s", what,
		           block ? "" : " --block THREADS", grid ? "" : " --grid BLOCKS",
		           registers ? "" : " --registers N");
	} else if (!grid) {
		uint32_t blocks = ASSUMED_WAVES * draft->gpu.sms * draft->gpu.blocks_per_sm;

		draft_set(draft, SECTION_KERNEL, "grid", "assumed: enough to fill the GPU several times", "%u", blocks);
		draft_warn(draft, "%s has no grid size, so %u blocks are assumed; --grid gives yours", what, blocks);
	}
}

static struct size_range read_size(struct draft *draft, enum ncu_metric metric)
{
	struct printed_number size;

	if (!draft_number(draft, metric, &size))
		return (struct size_range){0};
	double slack = size.step > 1.5 && size.value > 0 ? MIN(size.step / 2, WIDEST_ROUNDING) : 0;
	double value = round(MIN(size.value, (double)INT32_MAX));

	return (struct size_range){(uint32_t)ceil(MAX(value - slack, 0) - 1e-6), (uint32_t)(value + slack + 1e-6),
	                           true};
}

static void read_carveout(struct draft *draft, struct kernel *kernel)
{
	const struct gpu *gpu = &draft->gpu;
	const struct size_range size = read_size(draft, NCU_CARVEOUT);
	uint32_t i = 0;

	/* The driver would choose again for another launch. */
	if (!size.known || !gpu->carveout_count || draft->other_gpu || draft_flag(draft, "shared") ||
	    draft_flag(draft, "static_shared"))
		return;
	while (i + 1 < gpu->carveout_count && gpu->carveouts[i] < size.low)
		i++;
	kernel->carveout = (struct carveout){CARVEOUT_BYTES, gpu->carveouts[i]};
	draft_set(draft, SECTION_KERNEL, "carveout", "read: the driver's choice; delete it when trying other sizes",
	          "%u KiB", kernel->carveout.value / 1024);
}

/* Nsight Compute up to 2021.3 divided the SM's whole shared memory, whatever the carveout. */
static uint32_t agreement(const struct gpu *gpu, struct kernel kernel, double limit)
{
	if (occupancy_of(gpu, &kernel).limits[RESOURCE_SHARED] == limit)
		return 2;
	kernel.carveout.kind = CARVEOUT_MAXIMUM;
	return occupancy_of(gpu, &kernel).limits[RESOURCE_SHARED] == limit;
}

static uint32_t roundness(uint32_t bytes)
{
	return bytes ? lowest_bit(bytes) : 0;
}

/* Of the sizes that print alike, takes the roundest that gives the report's own block limit. */
static void snap_sizes(struct draft *draft, struct size_range fixed, struct size_range dynamic, struct kernel *kernel)
{
	const double limit = draft_value(draft, NCU_LIMIT_SHARED, -1);
	struct kernel trial = *kernel;
	uint32_t best = 0;

	kernel->static_shared = fixed.low;
	kernel->shared = dynamic.low;
	for (trial.static_shared = fixed.low; trial.static_shared <= fixed.high; trial.static_shared++) {
		for (trial.shared = dynamic.low; trial.shared <= dynamic.high; trial.shared++) {
			uint32_t score = 64 * agreement(&draft->gpu, trial, limit) + roundness(trial.static_shared) +
			                 roundness(trial.shared);

			if (score > best) {
				best = score;
				*kernel = trial;
			}
		}
	}
}

static void set_size(struct draft *draft, const char *key, enum ncu_metric metric, struct size_range size,
                     uint32_t bytes)
{
	const struct reading *reading = profile_launch_find(draft->launch, metric);
	char note[96] = "read";

	if (!size.known)
		snprintf(note, sizeof note, "assumed%s", draft->compiled ? ": the launch gives dynamic memory" : "");
	else if (size.low != size.high)
		snprintf(note, sizeof note, "derived from the rounded %s %s", reading->value, reading->unit);
	draft_set(draft, SECTION_KERNEL, key, note, "%u", bytes);
}

static void read_shared(struct draft *draft, struct kernel *kernel)
{
	const struct size_range fixed = read_size(draft, NCU_STATIC_SHARED),
				dynamic = read_size(draft, NCU_DYNAMIC_SHARED);
	uint32_t dumped = 0;

	snap_sizes(draft, fixed, dynamic, kernel);
	set_size(draft, "static_shared", NCU_STATIC_SHARED, fixed, kernel->static_shared);
	set_size(draft, "shared", NCU_DYNAMIC_SHARED, dynamic, kernel->shared);
	if (!fixed.known && draft_count(draft, NCU_STATIC_WITH_RESERVED, &dumped)) {
		const struct reading *target = profile_launch_find(draft->launch, NCU_TARGET);
		bool counted = (target ? capability_of(target->value) >= 90 : draft->gpu.major >= 9) && dumped >= 1024;

		kernel->static_shared = dumped - (counted ? 1024 : 0);
		draft_set(draft, SECTION_KERNEL, "static_shared",
		          counted ? "derived: less the driver's KiB, which cuobjdump counts from sm_90 on" : "read",
		          "%u", kernel->static_shared);
	} else if (!fixed.known && !dynamic.known && !draft_flag(draft, "shared") &&
	           !draft_flag(draft, "static_shared")) {
		draft_warn(draft, "the report gives no shared memory, so none is assumed; --shared gives yours");
	}
	if (kernel->static_shared > draft->gpu.shared_per_block && draft->gpu.major >= 9 &&
	    !draft_flag(draft, "shared")) {
		draft_set(draft, SECTION_KERNEL, "static_shared",
		          "counted in `shared`, as only targets such as sm_90a allow so much", "0");
		draft_set(draft, SECTION_KERNEL, "shared", "derived: static and dynamic", "%llu",
		          (unsigned long long)kernel->static_shared + kernel->shared);
	}
}

/* Older reports give only the limit that barriers set, and none above the SM's block slots. */
static void read_barriers(struct draft *draft)
{
	uint32_t barriers = 0, limit = 0;

	if (draft_count(draft, NCU_BARRIERS, &barriers))
		draft_set(draft, SECTION_KERNEL, "barriers", "read", "%u", barriers);
	else if (draft_count(draft, NCU_LIMIT_BARRIERS, &limit) && limit && limit < draft->gpu.blocks_per_sm &&
	         draft->gpu.barriers_per_sm)
		draft_set(draft, SECTION_KERNEL, "barriers", "derived from Block Limit Barriers", "%u",
		          MIN(draft->gpu.barriers_per_sm / limit, 16));
}

static void read_cluster(struct draft *draft, struct dim3 grid)
{
	struct dim3 cluster = {1, 1, 1};
	uint32_t size = 0;

	if (draft_count(draft, NCU_CLUSTER_X, &cluster.x) && draft_count(draft, NCU_CLUSTER_Y, &cluster.y) &&
	    draft_count(draft, NCU_CLUSTER_Z, &cluster.z)) {
		if (dim3_volume(cluster) > 1)
			set_shape(draft, "cluster", "read", cluster);
	} else if (draft_count(draft, NCU_CLUSTER_SIZE, &size) && size > 1) {
		for (cluster.x = MIN(size, 16); size % cluster.x || grid.x % cluster.x;)
			cluster.x--;
		for (cluster.y = MIN(size / cluster.x, 16); size / cluster.x % cluster.y || grid.y % cluster.y;)
			cluster.y--;
		cluster.z = size / cluster.x / cluster.y;
		set_shape(draft, "cluster", "size read, shape assumed", cluster);
	}
}

/* By the report's own limits, which know what the driver set; a paste without them leaves our calculation. */
static uint32_t reported_residency(struct draft *draft, const struct kernel *kernel)
{
	double least = UINT32_MAX;

	for (enum ncu_metric metric = NCU_LIMIT_BLOCKS; metric <= NCU_LIMIT_BARRIERS; metric++)
		least = fmin(least, draft_value(draft, metric, metric == NCU_LIMIT_BARRIERS ? least : 0));
	if (least >= 1)
		return (uint32_t)least;
	return kernel->registers && profile_launch_find(draft->launch, NCU_BLOCK_SIZE)
	               ? occupancy_of(&draft->gpu, kernel).blocks_per_sm
	               : 0;
}

void draft_kernel(struct draft *draft)
{
	struct kernel kernel = {.shared_opt_in = true, .barriers = 1, .cluster = {1, 1, 1}};
	uint32_t spilled = 0;

	read_launch(draft, &kernel);
	read_carveout(draft, &kernel);
	read_shared(draft, &kernel);
	read_barriers(draft);
	read_cluster(draft, kernel.grid);
	draft_sms_from_waves(draft, reported_residency(draft, &kernel));
	if (draft_count(draft, NCU_SPILL_STORES, &spilled) && spilled)
		draft_warn(draft, "the kernel spills %u bytes a thread to local memory, which is not simulated",
		           spilled);
}

/* The profiler prints the SM's block slots for a resource that sets no limit. */
static bool stands_for_no_limit(struct draft *draft, enum measure measure, double value)
{
	if (value != draft->gpu.blocks_per_sm)
		return false;
	return measure == MEASURE_LIMIT_BARRIERS ||
	       (measure == MEASURE_LIMIT_SHARED && !draft->gpu.shared_reserved &&
	        draft_value(draft, NCU_STATIC_SHARED, 0) + draft_value(draft, NCU_DYNAMIC_SHARED, 0) == 0);
}

void draft_measured(struct draft *draft)
{
	double others = -1;

	for (enum measure measure = 0; measure < MEASURE_COUNT; measure++) {
		uint32_t metric = measure < MEASURE_FIRST_STATE ? NCU_CYCLES + measure
		                                                : NCU_FIRST_STATE + measure - MEASURE_FIRST_STATE;
		double value = measure == MEASURE_OTHER_STATES ? -1 : draft_value(draft, metric, -1);

		if (value >= 0 && !stands_for_no_limit(draft, measure, value))
			draft_set(draft, SECTION_MEASURED, measure_key(measure), "", "%.14g", value);
	}
	for (uint32_t metric = NCU_FIRST_STATE + WARP_STATE_COUNT; metric < ncu_metric_count(); metric++) {
		double value = draft_value(draft, metric, -1);

		if (value >= 0)
			others = MAX(others, 0) + value;
	}
	if (others >= 0)
		draft_set(draft, SECTION_MEASURED, measure_key(MEASURE_OTHER_STATES), "those that are not modelled",
		          "%.6g", others);
}
