#include "warpstep/ui/writer.h"

#include "warpstep/base/glyph.h"

static void write_cell(struct cell cell, struct text *out)
{
	if (cell.glyph)
		glyph_write(cell.glyph, out);
	if (cell.mark)
		glyph_write(cell.mark, out);
}

void canvas_write_text(const struct canvas *canvas, struct text *out)
{
	for (int y = 0; y < canvas->height; y++) {
		for (int x = 0; x < canvas->width; x++)
			write_cell(canvas->cells[y * canvas->width + x], out);
		text_trim(out, " ");
		text_append(out, "\n");
	}
}

static void write_ink(struct ink ink, enum colour_depth depth, struct text *out)
{
	text_append(out, "\033[0%s%s", ink.bold ? ";1" : "", ink.reverse ? ";7" : "");
	if (ink.foreground != COLOUR_DEFAULT && depth == COLOURS_256)
		text_append(out, ";38;5;%d;48;5;%d", ink.foreground, ink.background);
	else if (ink.foreground != COLOUR_DEFAULT)
		text_append(out, ";3%d;4%d", ink.foreground, ink.background);
	text_append(out, "m");
}

void canvas_write_ansi(const struct canvas *canvas, enum theme theme, enum colour_depth depth, struct text *out)
{
	for (int y = 0; y < canvas->height; y++) {
		const struct cell *row = &canvas->cells[y * canvas->width];

		for (int x = 0; x < canvas->width; x++) {
			if (x == 0 || row[x].style != row[x - 1].style)
				write_ink(theme_ink(theme, depth, row[x].style), depth, out);
			write_cell(row[x], out);
		}
		text_append(out, "\033[0m\n");
	}
}
