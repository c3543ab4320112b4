#include "warpstep/load/schema.h"

#include "warpstep/model/scenario.h"

const cyaml_schema_field_t kernel_fields[] = {
	BIND_TEXT(struct raw_kernel, name),
	BIND_TEXT(struct raw_kernel, grid),
	BIND_TEXT(struct raw_kernel, block),
	BIND_TEXT(struct raw_kernel, registers),
	BIND_TEXT(struct raw_kernel, shared),
	BIND_TEXT(struct raw_kernel, static_shared),
	BIND_TEXT(struct raw_kernel, shared_opt_in),
	BIND_TEXT(struct raw_kernel, carveout),
	BIND_TEXT(struct raw_kernel, barriers),
	BIND_TEXT(struct raw_kernel, cluster),
	BIND_TEXT(struct raw_kernel, cooperative),
	BIND_TEXT(struct raw_kernel, stream),
	BIND_TEXT(struct raw_kernel, process),
	BIND_TEXT(struct raw_kernel, priority),
	BIND_TEXT(struct raw_kernel, at),
	BIND_TEXT(struct raw_kernel, program),
	BIND_OPEN_MAP("measured"),
	CYAML_FIELD_END,
};
static const cyaml_schema_value_t kernel_entry = {
	CYAML_VALUE_MAPPING(CYAML_FLAG_DEFAULT, struct raw_kernel, kernel_fields)};

static const cyaml_schema_field_t stop_fields[] = {
	BIND_TEXT(struct raw_stop, at),
	BIND_TEXT(struct raw_stop, duration),
	CYAML_FIELD_END,
};
static const cyaml_schema_value_t stop_entry = {CYAML_VALUE_MAPPING(CYAML_FLAG_DEFAULT, struct raw_stop, stop_fields)};

const cyaml_schema_field_t scenario_fields[] = {
	BIND_TEXT(struct raw_scenario, gpu),
	BIND_TEXT(struct raw_scenario, title),
	BIND_TEXT(struct raw_scenario, version),
	BIND_OPEN_MAP("hardware"),
	BIND_TEXT(struct raw_scenario, seed),
	BIND_LIST(struct raw_scenario, kernels, &kernel_entry, SCENARIO_MAX_KERNELS),
	BIND_LIST(struct raw_scenario, debugger, &stop_entry, SCENARIO_MAX_DEBUGGER_STOPS),
	CYAML_FIELD_END,
};
const cyaml_schema_value_t scenario_schema = {
	CYAML_VALUE_MAPPING(CYAML_FLAG_POINTER, struct raw_scenario, scenario_fields)};
