/* Scenarios for tests. Each function fails the test when its input does not load. Release with scenario_free. */
#ifndef WARPSTEP_TESTS_SCENARIO_H
#define WARPSTEP_TESTS_SCENARIO_H

#include "warpstep/base/text.h"
#include "warpstep/model/scenario.h"

struct scenario scenario_from_yaml(const char *yaml);
struct scenario scenario_from_format(const char *format, ...) PRINTF_LIKE(1, 2);
/* Takes a path or a built-in name. */
struct scenario scenario_from_name(const char *name);

#endif
