#include "warpstep/model/program.h"

#include <stdlib.h>

bool program_uses(const struct program *program, enum op op)
{
	for (uint32_t i = 0; i < program->length; i++)
		if (program->code[i].op == op)
			return true;
	return false;
}

void program_free(struct program *program)
{
	for (uint32_t i = 0; i < program->length; i++) {
		free(program->code[i].mnemonic);
		free(program->code[i].text);
		free(program->code[i].comment);
	}
	for (uint32_t i = 0; i < program->name_count; i++)
		free(program->names[i]);
	free(program->code);
	free(program->names);
	*program = (struct program){0};
}
