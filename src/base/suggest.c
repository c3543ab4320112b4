#include "warpstep/base/suggest.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

#include "warpstep/base/arith.h"

enum { LONGEST_WORD = 48 };

static bool same(char a, char b)
{
	return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, substitutions and swaps of neighbours. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
	size_t edits[LONGEST_WORD + 1][LONGEST_WORD + 1] = {0};

	for (size_t i = 0; i <= a_length; i++) {
		for (size_t j = 0; j <= b_length; j++) {
			if (i == 0 || j == 0) {
				edits[i][j] = i + j;
				continue;
			}
			size_t best = edits[i - 1][j - 1] + !same(a[i - 1], b[j - 1]);

			best = MIN(best, MIN(edits[i - 1][j], edits[i][j - 1]) + 1);
			if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1]))
				best = MIN(best, edits[i - 2][j - 2] + 1);
			edits[i][j] = best;
		}
	}
	return edits[a_length][b_length];
}

void suggestion_offer(struct suggestion *suggestion, const char *candidate)
{
	size_t typed_length = strlen(suggestion->typed), length = strlen(candidate);

	if (typed_length > LONGEST_WORD || length > LONGEST_WORD)
		return;
	size_t distance = edit_distance(suggestion->typed, typed_length, candidate, length);
	size_t shorter = MIN(typed_length, length), longer = MAX(typed_length, length);
	bool abbreviation = shorter >= 4 && distance == longer - shorter;

	if ((distance <= (longer + 2) / 3 || abbreviation) && (!suggestion->best || distance < suggestion->distance)) {
		suggestion->best = candidate;
		suggestion->distance = distance;
	}
}
