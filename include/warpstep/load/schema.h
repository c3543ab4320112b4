/* A scenario file as libcyaml loads it: every scalar a string, and NULL when absent. */
#ifndef WARPSTEP_LOAD_SCHEMA_H
#define WARPSTEP_LOAD_SCHEMA_H

#include <stdint.h>

#include "warpstep/load/bind.h"

struct raw_kernel {
	char *name, *grid, *block, *registers, *shared, *static_shared, *shared_opt_in, *carveout, *barriers;
	char *cluster, *cooperative, *stream, *process, *priority, *at, *program;
};

struct raw_stop {
	char *at, *duration;
};

struct raw_scenario {
	char *version, *title, *gpu, *seed;
	struct raw_kernel *kernels;
	struct raw_stop *debugger;
	uint32_t kernels_count, debugger_count;
};

extern const cyaml_schema_field_t kernel_fields[], scenario_fields[];
extern const cyaml_schema_value_t scenario_schema;

#endif
