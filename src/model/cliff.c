#include "warpstep/model/cliff.h"

#include <stdlib.h>

#include "warpstep/base/arith.h"

uint32_t demand_of(const struct kernel *kernel, enum resource resource)
{
	const uint64_t demands[RESOURCE_COUNT] = {
		[RESOURCE_WARPS] = dim3_volume(kernel->block),
		[RESOURCE_REGISTERS] = kernel->registers,
		[RESOURCE_SHARED] = kernel_shared_bytes(kernel),
		[RESOURCE_BARRIERS] = kernel->barriers,
	};

	return (uint32_t)MIN(demands[resource], UINT32_MAX);
}

struct kernel with_demand(const struct kernel *kernel, enum resource resource, uint32_t demand)
{
	struct kernel changed = *kernel;

	if (resource == RESOURCE_WARPS && demand != dim3_volume(kernel->block)) {
		changed.block = (struct dim3){demand, 1, 1};
	} else if (resource == RESOURCE_REGISTERS) {
		changed.registers = demand;
	} else if (resource == RESOURCE_SHARED) {
		changed.static_shared = MIN(kernel->static_shared, demand);
		changed.shared = demand - changed.static_shared;
	} else if (resource == RESOURCE_BARRIERS) {
		changed.barriers = demand;
	}
	return changed;
}

static bool allows(const struct gpu *gpu, const struct kernel *kernel, enum resource resource, int64_t demand,
                   uint32_t blocks)
{
	const struct kernel changed = with_demand(kernel, resource, (uint32_t)demand);

	return occupancy_of(gpu, &changed).limits[resource] >= blocks;
}

bool cliff_edge(const struct gpu *gpu, const struct kernel *kernel, enum resource resource, uint32_t blocks,
                uint32_t *demand)
{
	const int64_t least = resource != RESOURCE_SHARED, most = UINT32_MAX;
	int64_t near = MAX(demand_of(kernel, resource), least), far = near;
	const bool upwards = allows(gpu, kernel, resource, near, blocks);

	/* Doubling strides find the nearest edge, where a change of carveout makes several. */
	for (int64_t stride = 1; allows(gpu, kernel, resource, far, blocks) == upwards; stride *= 2) {
		if (far == (upwards ? most : least))
			return false;
		near = far;
		far = upwards ? MIN(near + stride, most) : MAX(near - stride, least);
	}
	while (llabs(far - near) > 1) {
		const int64_t middle = (near + far) / 2;

		*(allows(gpu, kernel, resource, middle, blocks) == upwards ? &near : &far) = middle;
	}
	*demand = (uint32_t)MIN(near, far);
	return true;
}

uint32_t cliff_best_block(const struct gpu *gpu, const struct kernel *kernel)
{
	const int64_t own = demand_of(kernel, RESOURCE_WARPS);
	uint32_t best = 0, best_warps = 0;

	for (uint32_t threads = WARP_LANES; threads <= gpu->warps_per_sm * WARP_LANES; threads += WARP_LANES) {
		const struct kernel changed = with_demand(kernel, RESOURCE_WARPS, threads);
		const uint32_t warps = occupancy_of(gpu, &changed).warps_per_sm;

		if (warps > best_warps || (best && warps == best_warps && llabs(threads - own) <= llabs(best - own))) {
			best = threads;
			best_warps = warps;
		}
	}
	return best;
}
