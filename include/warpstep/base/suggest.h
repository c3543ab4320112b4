/* "Did you mean": offer each valid word in turn, then read `best`. */
#ifndef WARPSTEP_BASE_SUGGEST_H
#define WARPSTEP_BASE_SUGGEST_H

#include <stddef.h>

struct suggestion {
	const char *typed;
	const char *best; /* NULL while nothing offered is close */
	size_t distance;
};

/* Ignores case. `candidate` must outlive the suggestion. */
void suggestion_offer(struct suggestion *suggestion, const char *candidate);

#endif
