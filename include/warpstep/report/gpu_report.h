/* What `warpstep gpus` prints. */
#ifndef WARPSTEP_REPORT_GPU_REPORT_H
#define WARPSTEP_REPORT_GPU_REPORT_H

#include "warpstep/load/preset.h"

/* A row for each preset. */
void gpu_report_table(const struct preset_list *list, struct text *out);
/* Every key of `hardware:` with its value, and the sources as numbered notes. */
void gpu_report_figures(const struct preset *preset, struct text *out);

#endif
