/* What `warpstep occupancy` prints. */
#ifndef WARPSTEP_REPORT_OCCUPANCY_REPORT_H
#define WARPSTEP_REPORT_OCCUPANCY_REPORT_H

#include "warpstep/base/text.h"
#include "warpstep/model/scenario.h"

void occupancy_report_text(const struct scenario *scenario, struct text *out);
void occupancy_report_json(const struct scenario *scenario, struct text *out);

/* Parts that other reports share. Each appends whole lines. */

/* The title if there is one, then "RTX 3080: compute capability 8.6, 68 SMs". */
void report_heading(const struct scenario *scenario, struct text *out);
/* A blank line, then "blur: 12 blocks of 16x16 threads, 40 registers, 28 KiB shared". */
void report_launch(const struct kernel *kernel, struct text *out);
/* "3 blocks per SM, 24 of 48 warps (50%), limited by shared memory.", for a launch that works. */
void report_residency(const struct gpu *gpu, const struct kernel *kernel, struct text *out);
/* A blank line, then the table of limits with their arithmetic, beside the profiler's if it gave any. */
void report_limits(const struct gpu *gpu, const struct kernel *kernel, struct text *out);

#endif
