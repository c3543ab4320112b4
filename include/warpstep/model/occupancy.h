/* How many blocks of a kernel fit on an empty SM. Exact: it agrees with NVIDIA's cuda_occupancy.h. */
#ifndef WARPSTEP_MODEL_OCCUPANCY_H
#define WARPSTEP_MODEL_OCCUPANCY_H

#include <stdbool.h>
#include <stdint.h>

#include "warpstep/model/gpu.h"
#include "warpstep/model/kernel.h"

enum resource {
	RESOURCE_BLOCKS,
	RESOURCE_WARPS,
	RESOURCE_REGISTERS,
	RESOURCE_SHARED,
	RESOURCE_BARRIERS,
	RESOURCE_COUNT
};

#define OCCUPANCY_NO_LIMIT UINT32_MAX

/* What one block takes from an SM, after rounding. */
struct footprint {
	uint32_t warps;
	uint32_t registers;          /* the whole block's */
	uint32_t registers_per_warp; /* in the warp's own sub-partition; 0 when the SM's registers are one pool */
	uint32_t shared;             /* bytes, with the reserved ones and padding */
	uint32_t barriers;           /* 0 where they do not limit residency */
};

struct occupancy {
	struct footprint footprint;
	uint32_t carveout;               /* bytes of shared memory that an SM offers this kernel */
	uint32_t limits[RESOURCE_COUNT]; /* blocks per SM by each resource alone, or OCCUPANCY_NO_LIMIT */
	uint32_t blocks_per_sm;          /* 0 exactly when the launch fails, for whatever reason */
	uint32_t warps_per_sm;
	double percent;
	double waves;
};

struct occupancy occupancy_of(const struct gpu *gpu, const struct kernel *kernel);

#endif
