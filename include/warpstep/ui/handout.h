/* A lesson on paper: Markdown with a frame for each step, and the answers kept for a key at the end. */
#ifndef WARPSTEP_UI_HANDOUT_H
#define WARPSTEP_UI_HANDOUT_H

#include "warpstep/load/load.h"

struct handout_options {
	struct overrides flags;
	bool answers; /* include the key */
	bool ascii;
};

bool handout_write(const struct source *source, const struct handout_options *options, struct text *markdown,
                   struct diagnostic *problem);

#endif
