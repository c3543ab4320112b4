#include "warpstep/cli/command.h"

/* In the order of --help. The first runs when no other is named. */
const struct command *const commands[] = {
	&occupancy_command,
	&run_command,
	NULL,
};
