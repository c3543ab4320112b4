#include "warpstep/sim/scoreboard.h"

bool scoreboard_names_overlap(const struct step *reader, const struct step *writer)
{
	uint64_t common = 0;

	for (int i = 0; i < NAME_SET_WORDS; i++)
		common |= reader->source->reads.words[i] & writer->source->writes.words[i];
	return common != 0;
}

uint32_t scoreboard_wait_for_room(struct warp *warp, uint64_t from)
{
	const struct pending_write *first = warp->pending;

	for (uint32_t i = 0; i < warp->pending_count; i++) {
		if (warp->pending[i].step == warp->step)
			return 0;
		if (cycles_until(&warp->pending[i], from) < cycles_until(first, from))
			first = &warp->pending[i];
	}
	warp->awaited = *first;
	return (uint32_t)MAX(cycles_until(first, from), 0);
}
