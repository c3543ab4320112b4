/* A canvas as a file. Each writer appends to `out`. */
#ifndef WARPSTEP_UI_WRITER_H
#define WARPSTEP_UI_WRITER_H

#include "warpstep/base/text.h"
#include "warpstep/ui/canvas.h"
#include "warpstep/ui/theme.h"

/* A line per row, without trailing spaces. */
void canvas_write_text(const struct canvas *canvas, struct text *out);
void canvas_write_ansi(const struct canvas *canvas, enum theme theme, enum colour_depth depth, struct text *out);
void canvas_write_svg(const struct canvas *canvas, enum theme theme, struct text *out);

#endif
