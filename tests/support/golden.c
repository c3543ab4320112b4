#include "support/golden.h"

#include <stdlib.h>

#include "support/test.h"
#include "warpstep/ui/writer.h"

static void compare_lines(const char *path, const char *expected, const char *actual)
{
	for (int line = 1; *expected || *actual; line++) {
		size_t wanted = strcspn(expected, "\n"), got = strcspn(actual, "\n");

		if (wanted != got || memcmp(expected, actual, got + 1) != 0)
			fail_msg("%s:%d differs (UPDATE_GOLDEN=1 accepts it)\nexpected: %.*s\n  actual: %.*s", path,
			         line, (int)wanted, expected, (int)got, actual);
		expected += wanted + (expected[wanted] == '\n');
		actual += got + (actual[got] == '\n');
	}
}

void assert_golden(const char *path, const char *actual)
{
	if (getenv("UPDATE_GOLDEN"))
		test_write_file(path, actual);
	struct text content = test_read_file(path);

	compare_lines(path, text_string(&content), actual);
	text_free(&content);
}

void canvas_write_roles(const struct canvas *canvas, struct text *out)
{
	/* In the order of enum role. */
	static const char plain[ROLE_COUNT + 1] = "t,.-!*+?x=@irwsmyqabcdef1234";
	static const char filled[ROLE_COUNT + 1] = "T##########IRWSMYQABCDEF5678";

	for (int y = 0; y < canvas->height; y++) {
		for (int x = 0; x < canvas->width; x++) {
			struct cell cell = canvas->cells[y * canvas->width + x];
			unsigned role = cell.style & STYLE_ROLE_MASK;
			bool has_background = (cell.style & STYLE_FILLED) || role == ROLE_BAR || role == ROLE_SELECTED;
			const char *letters = cell.style & STYLE_FILLED ? filled : plain;

			text_append_bytes(out, cell.glyph == ' ' && !has_background ? " " : &letters[role], 1);
		}
		text_trim(out, " ");
		text_append(out, "\n");
	}
}

void assert_golden_canvas(const char *path, const struct canvas *canvas)
{
	struct text frame = {0};

	canvas_write_text(canvas, &frame);
	text_append(&frame, "-- roles --\n");
	canvas_write_roles(canvas, &frame);
	assert_golden(path, text_string(&frame));
	text_free(&frame);
}
