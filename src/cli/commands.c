#include "warpstep/cli/command.h"

/* In the order of --help. The first runs when no other is named. */
/* clang-format off */
const struct command *const commands[] = {
	&visualize_command,
	&occupancy_command,
	&run_command,
	&check_command,
	&handout_command,
	&sweep_command,
	&frame_command,
	&import_command,
	&probe_command,
	&list_command,
	&gpus_command,
	&generate_command,
	NULL,
};
/* clang-format on */
