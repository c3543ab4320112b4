/* From the keys under `hardware:` to a consistent GPU. */
#ifndef WARPSTEP_LOAD_HARDWARE_H
#define WARPSTEP_LOAD_HARDWARE_H

#include "warpstep/load/gpu_fields.h"
#include "warpstep/load/node.h"

/* The scalar given for each of gpu_fields, or NULL. */
struct hardware {
	const struct node *given[GPU_FIELD_COUNT];
};

/* Adds the entries of a conformed open map, which may be NULL. A figure given twice is refused. */
bool hardware_collect(const struct node *map, struct hardware *hardware, struct diagnostic *problem);
/* Sets the given figures and no others. */
bool hardware_set(const struct hardware *hardware, struct gpu *gpu, struct diagnostic *problem);
/* Sets the given figures, moves those that depend on them and were not given, and refuses contradictions. */
bool hardware_override(const struct hardware *hardware, struct gpu *gpu, struct diagnostic *problem);

#endif
