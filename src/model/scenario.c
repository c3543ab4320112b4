#include "warpstep/model/scenario.h"

#include <stdlib.h>

void scenario_free(struct scenario *scenario)
{
	for (uint32_t i = 0; i < scenario->kernel_count; i++) {
		struct kernel *kernel = &scenario->kernels[i];

		free(kernel->name);
		free(kernel->stream);
		free(kernel->process);
		program_free(&kernel->program);
	}
	for (uint32_t i = 0; i < scenario->counter_count; i++)
		free(scenario->counter_names[i]);
	free(scenario->kernels);
	free(scenario->title);
	*scenario = (struct scenario){0};
}

bool scenario_runs_stand_in(const struct scenario *scenario)
{
	for (uint32_t i = 0; i < scenario->kernel_count; i++)
		if (kernel_runs_stand_in(&scenario->kernels[i]))
			return true;
	return false;
}
