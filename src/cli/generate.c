#include "warpstep/cli/generate.h"

#include <string.h>

#include "warpstep/cli/command.h"

static enum exit_status generate(const struct arguments *arguments)
{
	static const struct {
		const char *name;
		void (*write)(struct text *out);
	} kinds[] = {{"man", generate_man}, {"bash", generate_bash}, {"zsh", generate_zsh}, {"fish", generate_fish}};
	struct diagnostic problem;
	struct text out = {0};

	for (size_t i = 0; i < ARRAY_LENGTH(kinds); i++) {
		if (strcmp(kinds[i].name, arguments->operands[0]) == 0) {
			kinds[i].write(&out);
			cli_print(&out);
			return EXIT_OK;
		}
	}
	diagnose(&problem, (struct place){.file = arguments->operands[0]}, "expected one of: " GENERATE_KINDS);
	return cli_refuse(&problem);
}

const struct command generate_command = {
	.name = "generate",
	.summary = "print the man page, or a shell's completions",
	.details = "KIND is one of: " GENERATE_KINDS ". `make install` installs all four.",
	.operands = OPERANDS_KIND,
	.run = generate,
};
