/* A summary of bounded size of the run so far. It is part of the state, and needs sim_options.overview. */
#ifndef WARPSTEP_SIM_OVERVIEW_H
#define WARPSTEP_SIM_OVERVIEW_H

#include <stdint.h>

#include "warpstep/sim/sim.h"

enum { OVERVIEW_SAMPLES = 256, OVERVIEW_SPANS = 1024 };

/* Sums from cycle 0, so that any two give the rates between them. */
struct gpu_sample {
	uint64_t issue_cycles, warp_cycles, dram_bytes;
};

struct sm_sample {
	uint8_t blocks, warps; /* resident and active */
	uint8_t kernel;        /* of the block placed last */
	uint8_t arrivals;      /* blocks placed so far, modulo 256 */
};

struct overview {
	uint64_t interval; /* sample i is taken at the start of cycle i x interval; doubles as the run grows */
	uint32_t sample_count;
	const struct gpu_sample *gpu;
	const struct sm_sample *sms; /* [sample x gpu.sms + sm] */
	/* In order of arrival. With more than OVERVIEW_SPANS blocks in the scenario there are none. */
	const struct block_span *spans;
	uint32_t span_count;
};

/* Valid until the simulator moves. */
struct overview sim_overview(const struct sim *sim);

#endif
