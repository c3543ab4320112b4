/* Finding, in a run, what a lesson's step or a figure names. */
#ifndef WARPSTEP_REPORT_FOCUS_H
#define WARPSTEP_REPORT_FOCUS_H

#include "warpstep/load/lesson.h"
#include "warpstep/report/selection.h"
#include "warpstep/sim/inspect.h"

/* By name, or by number from 0. SIM_NONE when there is no such kernel. */
uint32_t kernel_called(const struct scenario *scenario, const char *name);
/* Returns whether the thing is there. Either way `selection` is in range. */
bool focus_find(const struct focus *focus, const struct sim *sim, struct selection *selection);

#endif
