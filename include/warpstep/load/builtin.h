/* The files under scenarios/, embedded at build time. */
#ifndef WARPSTEP_LOAD_BUILTIN_H
#define WARPSTEP_LOAD_BUILTIN_H

#include <stddef.h>

struct builtin_file {
	const char *path; /* below scenarios/, as in "gpus/h100.yaml" */
	const char *text; /* NUL-terminated */
	size_t length;
};

/* Sorted by path, and ended by an entry whose path is NULL. */
extern const struct builtin_file builtin_files[];

#endif
