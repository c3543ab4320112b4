/* The man page and the shell completions, written from the table of commands so that they cannot drift from it. */
#ifndef WARPSTEP_CLI_GENERATE_H
#define WARPSTEP_CLI_GENERATE_H

#include "warpstep/base/text.h"

#define GENERATE_KINDS "man bash zsh fish"

void generate_man(struct text *out);
void generate_bash(struct text *out);
void generate_zsh(struct text *out);
void generate_fish(struct text *out);

#endif
