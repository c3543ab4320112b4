/* What `warpstep occupancy` prints. */
#ifndef WARPSTEP_REPORT_OCCUPANCY_REPORT_H
#define WARPSTEP_REPORT_OCCUPANCY_REPORT_H

#include "warpstep/base/text.h"
#include "warpstep/model/scenario.h"

void occupancy_report_text(const struct scenario *scenario, struct text *out);
void occupancy_report_json(const struct scenario *scenario, struct text *out);

#endif
