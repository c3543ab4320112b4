/* A launch recorded on a real GPU by tests/hardware/probe.cu, beside the simulation of the same launch. */
#ifndef WARPSTEP_REPORT_PROBE_H
#define WARPSTEP_REPORT_PROBE_H

#include "warpstep/base/diagnostic.h"
#include "warpstep/report/run.h"

enum { RECORDING_MAX_BYTES = 16 << 20, RECORDING_MAX_BLOCKS = 100000 };

/* The GPU's timer is shared but coarse; an SM's clock is fine but its own. */
struct recorded_block {
	uint32_t sm;
	uint64_t start_ns, end_ns, start_clock, end_clock;
};

struct recording {
	char gpu[64];
	uint32_t major, minor, sms, threads, registers, shared, spin;
	struct recorded_block *blocks;
	uint32_t block_count;
};

/* Free `blocks` after a success. */
bool recording_parse(const char *name, const struct text *json, struct recording *recording,
                     struct diagnostic *problem);
/* Appends a scenario of the same launch, on the preset of that name or else on its compute capability. */
void recording_scenario(const struct recording *recording, struct text *yaml);

/* The run must have kept its blocks. */
void probe_report(const struct recording *recording, const struct run *run, bool every_block, struct text *out);

#endif
