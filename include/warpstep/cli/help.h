/* --help, from the table of commands. */
#ifndef WARPSTEP_CLI_HELP_H
#define WARPSTEP_CLI_HELP_H

#include "warpstep/cli/command.h"

/* "warpstep run [SCENARIO] [flags]" */
void help_usage(const struct command *command, struct text *out);
/* One command's help. The visualizer's also lists the other commands. */
void help_write(const struct command *command, struct text *out);

#endif
