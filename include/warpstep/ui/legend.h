/* A list of glyphs and their meanings that flows over as many rows as it needs. Zero-initialised is empty. */
#ifndef WARPSTEP_UI_LEGEND_H
#define WARPSTEP_UI_LEGEND_H

#include <stdint.h>

#include "warpstep/ui/canvas.h"

enum { LEGEND_MAX_ENTRIES = 24 };

struct legend {
	struct legend_entry {
		uint32_t glyph; /* 0 for a remark */
		unsigned style;
		const char *meaning; /* must outlive the legend */
		bool optional;
	} entries[LEGEND_MAX_ENTRIES];
	int count;
};

void legend_add(struct legend *legend, uint32_t glyph, unsigned style, const char *meaning);
/* For an entry that is not worth a row of its own. */
void legend_add_if_room(struct legend *legend, uint32_t glyph, unsigned style, const char *meaning);
/* Returns the rows that all the entries take. */
int legend_draw(const struct legend *legend, struct pane pane);
/* The rows that it may have of `pane`. Where rows are scarce, the last entries are left out. */
int legend_rows(const struct legend *legend, struct pane pane);
/* Draws it on those rows, cut from the bottom. */
void legend_place(const struct legend *legend, struct pane *pane);

#endif
