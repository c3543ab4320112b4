/* Which of a file's kernels the user means. */
#ifndef WARPSTEP_LOAD_IMPORT_CHOOSE_H
#define WARPSTEP_LOAD_IMPORT_CHOOSE_H

#include "warpstep/load/import.h"
#include "warpstep/load/import/profile.h"

struct short_name {
	char text[61];
};

/* The function's own identifier, from a signature or a mangled name. "" when there is none. */
struct short_name short_name_of(const char *name);

/* Reads "sm_86", "sm_90a", "8.6" or "86" as 86 or 90. 0 for anything else. */
uint32_t capability_of(const char *target);

/* The profile has a launch. When the choice is open, the problem lists the candidates. */
bool choose_launch(const struct profile *profile, const struct import_options *options, size_t *chosen,
                   struct diagnostic *problem);

#endif
