/* From the words of a command line to struct arguments. */
#ifndef WARPSTEP_CLI_PARSE_H
#define WARPSTEP_CLI_PARSE_H

#include "warpstep/cli/command.h"

/*
 * A flag of every command that takes a scenario. It overrides `key`, which a switch sets to `setting`. The key is ""
 * when the value names it, and NULL for a flag that is read with argument_value.
 */
struct scenario_flag {
	struct flag flag;
	const char *key, *setting;
};

/* Ended by a flag without a name. */
extern const struct scenario_flag scenario_flags[];

/* The command's flags in turn: its own, the scenario flags if it takes them, then --help. NULL past the last. */
const struct flag *command_flag(const struct command *command, size_t index);
/* "[SCENARIO]" */
const char *operands_usage(enum operands operands);

/* `words` ends with NULL and must outlive the result; the '=' in some are overwritten. Always free the result. */
bool arguments_parse(const struct command *command, char **words, struct arguments *arguments,
                     struct diagnostic *problem);
void arguments_free(struct arguments *arguments);

#endif
