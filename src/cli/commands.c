#include "warpstep/cli/command.h"

/* In the order of --help. The first runs when no other is named. */
const struct command *const commands[] = {
	&visualize_command, &occupancy_command, &run_command, &frame_command, &import_command, NULL,
};
