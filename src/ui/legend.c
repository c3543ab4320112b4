#include "warpstep/ui/legend.h"

#include <assert.h>

#include "warpstep/base/arith.h"

void legend_add(struct legend *legend, uint32_t glyph, unsigned style, const char *meaning)
{
	assert(legend->count < LEGEND_MAX_ENTRIES);
	legend->entries[legend->count++] = (struct legend_entry){glyph, style, meaning, false};
}

void legend_add_if_room(struct legend *legend, uint32_t glyph, unsigned style, const char *meaning)
{
	legend_add(legend, glyph, style, meaning);
	legend->entries[legend->count - 1].optional = true;
}

int legend_draw(const struct legend *legend, struct pane pane)
{
	int x = 1, y = 0;

	for (int i = 0; i < legend->count; i++) {
		const struct legend_entry *entry = &legend->entries[i];
		int indent = entry->glyph ? 2 : 0;

		if (x > 1 && x + indent + text_columns(entry->meaning) > pane.width) {
			if (entry->optional)
				continue;
			x = 1;
			y++;
		}
		if (entry->glyph)
			pane_put(pane, x, y, entry->style, entry->glyph);
		x = pane_text(pane, x + indent, y, ROLE_DIM, entry->meaning) + 2;
	}
	return y + 1;
}

int legend_rows(const struct legend *legend, struct pane pane)
{
	return MIN(legend_draw(legend, pane_part(pane, 0, 0, pane.width, 0)), pane.height / 6);
}

void legend_place(const struct legend *legend, struct pane *pane)
{

	legend_draw(legend, pane_take_bottom(pane, legend_rows(legend, *pane)));
}
