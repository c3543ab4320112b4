/* The files under scenarios/, embedded at build time. */
#ifndef WARPSTEP_LOAD_BUILTIN_H
#define WARPSTEP_LOAD_BUILTIN_H

#include <stddef.h>

#include "warpstep/base/format.h"

enum builtin_kind { BUILTIN_LESSON, BUILTIN_EXAMPLE, BUILTIN_GPU };

struct builtin_file {
	const char *path; /* below scenarios/, as in "gpus/h100.yaml" */
	const char *text; /* NUL-terminated */
	size_t length;
};

/* Sorted by path, and ended by an entry whose path is NULL. */
extern const struct builtin_file builtin_files[];

enum builtin_kind builtin_kind(const struct builtin_file *file);
/* "03-active-blocks" for "lessons/03-active-blocks.yaml" */
struct label builtin_stem(const struct builtin_file *file);
/* What the user types: the stem without its number. */
struct label builtin_name(const struct builtin_file *file);

#endif
