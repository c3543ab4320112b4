/* What the readers found in one file, whatever its layout. */
#ifndef WARPSTEP_LOAD_IMPORT_PROFILE_H
#define WARPSTEP_LOAD_IMPORT_PROFILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "warpstep/base/diagnostic.h"
#include "warpstep/load/import/number.h"

enum { PROFILE_MAX_LAUNCHES = 100000, PROFILE_MAX_LISTINGS = 4096 };

/* Every metric that an import uses. The warp states follow, then those states that are not modelled. */
enum ncu_metric {
	METRIC_GRID,
	METRIC_BLOCK,
	METRIC_GRID_SIZE,
	METRIC_BLOCK_SIZE,
	METRIC_CLUSTER_SIZE,
	METRIC_CLUSTER_X,
	METRIC_CLUSTER_Y,
	METRIC_CLUSTER_Z,
	METRIC_REGISTERS,
	METRIC_STATIC_SHARED,
	METRIC_STATIC_WITH_RESERVED, /* cuobjdump's, which from sm_90 on counts the driver's KiB */
	METRIC_DYNAMIC_SHARED,
	METRIC_CARVEOUT,
	METRIC_BARRIERS,
	METRIC_WAVES,
	METRIC_SPILL_STORES,

	METRIC_TARGET,
	METRIC_MAJOR,
	METRIC_MINOR,
	METRIC_GPU_NAME,
	METRIC_SMS,
	METRIC_DEVICE_SMS,
	METRIC_WARPS_PER_SM,
	METRIC_BLOCKS_PER_SM,
	METRIC_REGISTERS_PER_SM,
	METRIC_REGISTERS_PER_BLOCK,
	METRIC_SHARED_PER_SM,
	METRIC_SHARED_OPT_IN,
	METRIC_SHARED_RESERVED,
	METRIC_L2_BYTES,
	METRIC_L2_SLICES,
	METRIC_BUS_BITS,
	METRIC_MAX_SM_KHZ,
	METRIC_MAX_DRAM_KHZ,
	METRIC_SM_HZ,
	METRIC_L2_HZ,
	METRIC_DRAM_HZ,

	METRIC_LOAD_SECTORS,
	METRIC_LOAD_HITS,
	METRIC_LOCAL_SECTORS,
	METRIC_LOCAL_HITS,
	METRIC_TEXTURE_SECTORS,
	METRIC_TEXTURE_HITS,
	METRIC_L2_READS,
	METRIC_L2_WRITES,
	METRIC_REDUCTION_MISSES,
	METRIC_ATOMIC_MISSES,
	METRIC_DRAM_READ_BYTES,
	METRIC_DRAM_WRITE_BYTES,
	METRIC_L1_HIT_PCT,
	METRIC_L2_HIT_PCT,

	/* In the order of enum measure. */
	METRIC_CYCLES,
	METRIC_DURATION,
	METRIC_INSTRUCTIONS,
	METRIC_THEORETICAL_PCT,
	METRIC_ACHIEVED_PCT,
	METRIC_ISSUE_PCT,
	METRIC_LIMIT_BLOCKS,
	METRIC_LIMIT_WARPS,
	METRIC_LIMIT_REGISTERS,
	METRIC_LIMIT_SHARED,
	METRIC_LIMIT_BARRIERS,
	METRIC_FIRST_STATE,
};

/* One figure as it was printed. It is converted only when used, so that a stray row harms nothing. */
struct reading {
	uint32_t metric;
	char *value, *unit;
	struct place place;
	enum decimal_marks marks; /* those of its whole file */
	bool doubtful;            /* from a "Label: value" line, which the profiled program might have printed */
};

/* A profiled launch, or a compiled kernel for one target. */
struct profile_launch {
	char *name; /* "" in a fragment */
	struct reading *readings;
	size_t reading_count;
};

enum code_figure {
	CODE_RUNS,
	CODE_THREADS,
	CODE_THREADS_ON, /* those whose predicate held */
	CODE_TAG_REQUESTS,
	CODE_WAVEFRONTS,
	CODE_GLOBAL_SECTORS,
	CODE_LOCAL_SECTORS,
	CODE_FIGURE_COUNT,
};

struct code_line {
	uint64_t address;
	char *text;
	double totals[CODE_FIGURE_COUNT]; /* over the launch */
};

/* A segment of the source page: a kernel, or a function that one calls. */
struct listing {
	char *name;
	struct code_line *lines;
	size_t length;
	bool has[CODE_FIGURE_COUNT];
	struct place place;
};

struct profile {
	const char *file;
	bool compiled; /* the compiler's output, which knows no launch */
	enum decimal_marks marks;
	struct profile_launch *launches;
	size_t launch_count;
	struct listing *listings;
	size_t listing_count;
};

/* By raw name, or by the label on the details page, in any case. */
bool ncu_metric_find(const char *name, uint32_t *metric);
/* The longest name or label that `line` starts with, up to a space or colon. Returns its length, or 0. */
size_t ncu_metric_prefix(const char *line, uint32_t *metric);
const char *ncu_metric_name(uint32_t metric);
uint32_t ncu_metric_count(void);
/* Whether its values have no fractions, in bytes, cycles and the like. */
bool ncu_metric_is_whole(uint32_t metric);
/* What one of `unit` is in bytes, hertz, seconds or plain counts; 0 for a word that is no unit. */
double unit_scale(const char *unit);

/* NULL past PROFILE_MAX_LAUNCHES. The pointer lasts until the next call. */
struct profile_launch *profile_add_launch(struct profile *profile, const char *name, size_t length,
                                          struct diagnostic *problem);
/* The first reading of a metric stays, unless the new one is surer or in a finer unit. */
void launch_add(struct profile_launch *launch, struct reading reading, const char *value, const char *unit);
const struct reading *launch_find(const struct profile_launch *launch, uint32_t metric);
void launch_free(struct profile_launch *launch);
void profile_free(struct profile *profile);

/* The readers. Text is cut into lines in place. */
bool read_compiler_log(char *text, struct profile *profile, struct diagnostic *problem);
bool read_details_text(char *text, struct profile *profile, struct diagnostic *problem);
bool read_profiler_csv(const char *text, struct profile *profile, struct diagnostic *problem);
/* Where the header row of a profiler's table starts, or NULL. */
const char *find_csv_header(const char *text);
/* Cuts the next line off `*rest`; NULL at the end. */
char *cut_line(char **rest);

#endif
