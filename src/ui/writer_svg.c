/* Every character is placed on its own cell, and bars and borders are shapes, so any font lines up without seams. */
#include <wchar.h>

#include "warpstep/base/glyph.h"
#include "warpstep/ui/writer.h"

/* Pixels. */
enum { CELL_WIDTH = 10, CELL_HEIGHT = 20, BASELINE = 15, FONT_SIZE = 16, MARGIN = 10 };
enum { ARM_LEFT = 1, ARM_RIGHT = 2, ARM_UP = 4, ARM_DOWN = 8 };

enum drawing { DRAWN_AS_LETTER, DRAWN_AS_BLOCK, DRAWN_AS_STROKES };

/* Indexed by their arms. */
static const wchar_t light_strokes[] = L" ╴╶─╵┘└┴╷┐┌┬│┤├┼";
static const wchar_t heavy_strokes[] = L" ╸╺━╹┛┗┻╻┓┏┳┃┫┣╋";

struct paint {
	uint32_t foreground, background; /* 0xRRGGBB */
	bool bold;
};

static struct paint paint_of(enum theme theme, unsigned style)
{
	struct ink ink = theme_ink(theme, COLOURS_256, style);
	uint32_t front = ink.foreground == COLOUR_DEFAULT ? 0x000000 : theme_rgb(ink.foreground);
	uint32_t back = ink.background == COLOUR_DEFAULT ? 0xffffff : theme_rgb(ink.background);

	return (struct paint){ink.reverse ? back : front, ink.reverse ? front : back, ink.bold};
}

static bool is_block(uint32_t glyph)
{
	return glyph >= L'▁' && glyph <= L'▏';
}

static enum drawing drawing_of(uint32_t glyph)
{
	if (glyph > ' ' && (wcschr(light_strokes, (wchar_t)glyph) || wcschr(heavy_strokes, (wchar_t)glyph)))
		return DRAWN_AS_STROKES;
	return is_block(glyph) ? DRAWN_AS_BLOCK : DRAWN_AS_LETTER;
}

/* Whether a row of the glyph is one wider shape. */
static bool stretches(uint32_t glyph)
{
	return glyph == L'─' || glyph == L'━' || (glyph >= L'▁' && glyph <= L'█');
}

static void add_rectangle(struct text *out, int x, int y, int width, int height)
{
	text_append(out, "M%d %dh%dv%dh%dz", x, y, width, height, -width);
}

static void add_block(struct text *out, struct rect box, uint32_t glyph)
{
	int height = glyph <= L'█' ? box.height * (int)(glyph - L'▀') / 8 : box.height;
	int width = glyph > L'█' ? box.width * (int)(L'▐' - glyph) / 8 : box.width;

	add_rectangle(out, box.x, box.y + box.height - height, width, height);
}

static void add_strokes(struct text *out, struct rect box, uint32_t glyph)
{
	const wchar_t *light = wcschr(light_strokes, (wchar_t)glyph);
	long arms = light ? light - light_strokes : wcschr(heavy_strokes, (wchar_t)glyph) - heavy_strokes;
	int weight = light ? 1 : 3;
	int x = box.x + (CELL_WIDTH - weight) / 2, y = box.y + (CELL_HEIGHT - weight) / 2;
	int left = arms & ARM_LEFT ? box.x : x, right = arms & ARM_RIGHT ? box.x + box.width : x + weight;
	int top = arms & ARM_UP ? box.y : y, bottom = arms & ARM_DOWN ? box.y + box.height : y + weight;

	if (arms & (ARM_LEFT | ARM_RIGHT))
		add_rectangle(out, left, y, right - left, weight);
	if (arms & (ARM_UP | ARM_DOWN))
		add_rectangle(out, x, top, weight, bottom - top);
}

static void write_shapes(const struct cell *cells, int count, struct rect box, struct paint paint, struct text *out)
{
	/* A thin line with crisp edges vanishes when the picture is scaled down. */
	text_append(out, "<path fill=\"#%06x\"%s d=\"", paint.foreground,
	            is_block(cells->glyph) ? "" : " shape-rendering=\"geometricPrecision\"");
	for (int i = 0, run; i < count; i += run) {
		uint32_t glyph = cells[i].glyph;

		for (run = 1; i + run < count && stretches(glyph) && cells[i + run].glyph == glyph;)
			run++;
		(is_block(glyph) ? add_block : add_strokes)(
			out, (struct rect){box.x + i * CELL_WIDTH, box.y, run * CELL_WIDTH, CELL_HEIGHT}, glyph);
	}
	text_append(out, "\"/>\n");
}

static void write_escaped(uint32_t glyph, struct text *out)
{
	if (glyph == '<' || glyph == '>' || glyph == '&')
		text_append(out, "&#%u;", glyph);
	else if (glyph)
		glyph_write(glyph, out);
}

/* A tspan each, because librsvg ignores a list of positions. */
static void write_letters(const struct cell *cells, int count, struct rect box, struct paint paint, struct text *out)
{
	bool open = false;

	for (int i = 0; i < count; i++) {
		if (cells[i].glyph <= ' ') {
			text_append(out, "%s", open && cells[i].glyph && cells[i - 1].glyph != ' ' ? " " : "");
			continue;
		}
		if (!open)
			text_append(out, "<text y=\"%d\" fill=\"#%06x\"%s>", box.y + BASELINE, paint.foreground,
			            paint.bold ? " font-weight=\"bold\"" : "");
		open = true;
		text_append(out, "<tspan x=\"%d\">", box.x + i * CELL_WIDTH);
		write_escaped(cells[i].glyph, out);
		write_escaped(cells[i].mark, out);
		text_append(out, "</tspan>");
	}
	if (open)
		text_append(out, "</text>\n");
}

/* Backgrounds go first, so that none covers the edge of a letter. */
static void write_row(const struct canvas *canvas, int y, enum theme theme, bool backgrounds, struct text *out)
{
	const struct cell *row = &canvas->cells[y * canvas->width];

	for (int x = 0, run; x < canvas->width; x += run) {
		enum drawing drawing = drawing_of(row[x].glyph);

		for (run = 1; x + run < canvas->width && row[x + run].style == row[x].style &&
		              drawing_of(row[x + run].glyph) == drawing;)
			run++;

		struct rect box = {MARGIN + x * CELL_WIDTH, MARGIN + y * CELL_HEIGHT, run * CELL_WIDTH, CELL_HEIGHT};
		struct paint paint = paint_of(theme, row[x].style);

		if (!backgrounds)
			(drawing == DRAWN_AS_LETTER ? write_letters : write_shapes)(&row[x], run, box, paint, out);
		else if (paint.background != paint_of(theme, ROLE_TEXT).background)
			text_append(out, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"#%06x\"/>\n", box.x,
			            box.y, box.width, box.height, paint.background);
	}
}

void canvas_write_svg(const struct canvas *canvas, enum theme theme, struct text *out)
{
	int width = canvas->width * CELL_WIDTH + 2 * MARGIN, height = canvas->height * CELL_HEIGHT + 2 * MARGIN;

	text_append(out,
	            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
	            "font-family=\"'DejaVu Sans Mono',Menlo,Consolas,monospace\" font-size=\"%d\" "
	            "shape-rendering=\"crispEdges\">\n<rect width=\"%d\" height=\"%d\" fill=\"#%06x\"/>\n",
	            width, height, width, height, FONT_SIZE, width, height, paint_of(theme, ROLE_TEXT).background);
	for (int y = 0; y < canvas->height; y++)
		write_row(canvas, y, theme, true, out);
	for (int y = 0; y < canvas->height; y++)
		write_row(canvas, y, theme, false, out);
	text_append(out, "</svg>\n");
}
