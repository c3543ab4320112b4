/* A launch that cannot happen: when it fails, what CUDA says, why, and the nearest launch that works. */
#ifndef WARPSTEP_MODEL_LAUNCH_ERROR_H
#define WARPSTEP_MODEL_LAUNCH_ERROR_H

#include <stdbool.h>

#include "warpstep/base/format.h"
#include "warpstep/base/text.h"
#include "warpstep/model/occupancy.h"

struct launch_error {
	bool at_compile_time;
	const char *name;     /* "cudaErrorLaunchOutOfResources", or the tool that refuses: "ptxas error" */
	const char *says;     /* CUDA's own words; "" where it has none */
	const char *resource; /* an id of resource_names, or "block", "grid", "cluster", "cooperative" or "program" */
};

/* Indexed by occupancy.fault. FAULT_NONE has no entry. */
extern const struct launch_error launch_errors[FAULT_COUNT];

/* Each of these appends whole sentences on one line, for a kernel whose launch fails. */
/* "Fails at launch with cudaErrorInvalidValue (invalid argument)." */
void launch_error_headline(enum launch_fault fault, struct text *out);
void launch_error_cause(const struct gpu *gpu, const struct kernel *kernel, struct text *out);
void launch_error_remedy(const struct gpu *gpu, const struct kernel *kernel, struct text *out);

/* A shallow copy that launches, with every fault mended. False when no change to the launch's figures would do. */
bool nearest_launch(const struct gpu *gpu, const struct kernel *kernel, struct kernel *nearest);

#endif
