#include "warpstep/sim/calendar.h"

void calendar_reset(const struct calendar *calendar)
{
	calendar->summary->far_at = SIM_NEVER;
	for (uint32_t member = 0; member < calendar->members; member++)
		calendar->due[member] = SIM_NEVER;
}

void calendar_rescan(const struct calendar *calendar, uint64_t now)
{
	calendar->summary->far_at = SIM_NEVER;
	for (uint32_t member = 0; member < calendar->members; member++)
		calendar_set(calendar, member, calendar->due[member], now);
}

void calendar_open(const struct calendar *calendar, uint64_t now)
{
	if (calendar->summary->far_at <= now)
		calendar_rescan(calendar, now);
}

void calendar_close(const struct calendar *calendar, uint64_t now)
{
	calendar->summary->used[now % CALENDAR_HORIZON / 64] &= ~bit(now % 64);
}

static bool has_member(const struct calendar *calendar, uint64_t cycle)
{
	const uint64_t *slot = calendar_slot(calendar, cycle);

	for (uint32_t word = 0; word < calendar->words; word++)
		if (slot[word])
			return true;
	return false;
}

uint64_t calendar_next(const struct calendar *calendar, uint64_t now)
{
	uint64_t end = MIN(now + CALENDAR_HORIZON, calendar->summary->far_at);

	for (uint64_t at = now + 1; at < end; at = (at | 63) + 1) {
		for_each_bit(offset, calendar->summary->used[at % CALENDAR_HORIZON / 64] >> at % 64) {
			if (at + offset < end && has_member(calendar, at + offset))
				return at + offset;
		}
	}
	return calendar->summary->far_at;
}
