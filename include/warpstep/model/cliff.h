/*
 * How occupancy changes with what a block asks for. Its demand on a resource is threads per block (warp slots),
 * registers per thread, static plus dynamic bytes (shared memory) or named barriers. Block slots have none.
 */
#ifndef WARPSTEP_MODEL_CLIFF_H
#define WARPSTEP_MODEL_CLIFF_H

#include <stdbool.h>
#include <stdint.h>

#include "warpstep/model/occupancy.h"

uint32_t demand_of(const struct kernel *kernel, enum resource resource);
/* A shallow copy, for asking occupancy_of "what if". Another thread count makes the block one-dimensional. */
struct kernel with_demand(const struct kernel *kernel, enum resource resource, uint32_t demand);

/*
 * The demand at the edge of the range in which `resource` alone allows `blocks` per SM: searched upwards if the
 * kernel's own demand does, and downwards if not. False when no demand does, or every demand.
 */
bool cliff_edge(const struct gpu *gpu, const struct kernel *kernel, enum resource resource, uint32_t blocks,
                uint32_t *demand);

/* The multiple of 32 threads with the most resident warps, and the nearest of those to the kernel's. 0: none works. */
uint32_t cliff_best_block(const struct gpu *gpu, const struct kernel *kernel);

#endif
