#include "warpstep/report/batch.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "warpstep/base/arith.h"

enum { MAX_THREADS = 256 };

struct batch {
	size_t count;
	bool (*job)(void *context, size_t index, struct monitor monitor);
	void *context;
	struct monitor monitor;
	atomic_size_t next, finished;
	atomic_bool stopped;
};

static bool proceed(void *context, double job_done)
{
	struct batch *batch = context;

	return !batch->stopped &&
	       monitor_proceed(batch->monitor, ((double)batch->finished + job_done) / (double)batch->count);
}

static void *work(void *context)
{
	struct batch *batch = context;

	for (size_t index = batch->next++; index < batch->count && !batch->stopped; index = batch->next++) {
		if (proceed(batch, 0) && batch->job(batch->context, index, (struct monitor){proceed, batch}))
			batch->finished++;
		else
			batch->stopped = true;
	}
	return NULL;
}

bool batch_run(size_t count, bool (*job)(void *context, size_t index, struct monitor monitor), void *context,
               struct monitor monitor)
{
	struct batch batch = {.count = count, .job = job, .context = context, .monitor = monitor};
	const long cores = sysconf(_SC_NPROCESSORS_ONLN);
	const size_t wanted = MIN(count, (size_t)CLAMP(cores, 1, MAX_THREADS));
	pthread_t helpers[MAX_THREADS];
	size_t started = 0;

	/* This thread works too, so the batch ends even if no other can start. */
	while (started + 1 < wanted && pthread_create(&helpers[started], NULL, work, &batch) == 0)
		started++;
	work(&batch);
	while (started)
		pthread_join(helpers[--started], NULL);
	return !batch.stopped;
}
