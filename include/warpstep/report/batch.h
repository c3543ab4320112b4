/* Long work: watching it, stopping it, and spreading it over the processor's cores. */
#ifndef WARPSTEP_REPORT_BATCH_H
#define WARPSTEP_REPORT_BATCH_H

#include <stdbool.h>
#include <stddef.h>

/* Asked every few hundredths of a second, from any thread. Zero-initialised never stops the work. */
struct monitor {
	bool (*proceed)(void *context, double done); /* `done` goes from 0 to 1; false stops the work */
	void *context;
};

static inline bool monitor_proceed(struct monitor monitor, double done)
{
	return !monitor.proceed || monitor.proceed(monitor.context, done);
}

/*
 * Runs jobs 0 to count - 1, several at a time, so each may write only its own results. A job returns false to stop
 * the batch, as it must when its monitor says so. Returns whether all ran to their end.
 */
bool batch_run(size_t count, bool (*job)(void *context, size_t index, struct monitor monitor), void *context,
               struct monitor monitor);

#endif
