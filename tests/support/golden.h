/* Compares output with a file kept in the repository. With UPDATE_GOLDEN=1 in the environment, rewrites the file. */
#ifndef WARPSTEP_TESTS_GOLDEN_H
#define WARPSTEP_TESTS_GOLDEN_H

#include "warpstep/ui/canvas.h"

/* `path` is from the project root. A failure names the first line that differs. */
void assert_golden(const char *path, const char *actual);
/* The canvas as text, then its roles. */
void assert_golden_canvas(const char *path, const struct canvas *canvas);
/* Appends a character per cell that stands for its role, so that colours can be checked. */
void canvas_write_roles(const struct canvas *canvas, struct text *out);

#endif
