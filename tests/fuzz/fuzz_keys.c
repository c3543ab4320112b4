/* Any series of keys, clicks, resizes and pauses, on the visualizer without a terminal or files. */
#include <assert.h>

#include "fuzz/harness.h"
#include "warpstep/ui/app/app.h"
#include "warpstep/ui/writer.h"

enum { MOST_SLICES = 8 };

static const char *const scenarios[] = {
	"gpu: rtx3080\nhardware: {sms: 2}\nkernels: [{grid: 7, block: 100, shared: 30K}]",
	"gpu: gtx280\nhardware: {sms: 4}\nkernels: [{grid: 9, block: 64, program: 'if lane < 9; ldg v; end; stg v'}]",
	"gpu: toy\nkernels: [{grid: 20, block: 32, program: 'signal a; wait a'}]",
	"gpu: toy\nkernels: [{block: 2048}]",
	("gpu: toy\ndebugger: {at: 20, duration: 30}\nkernels:\n"
         "  - {grid: 2, block: 1024, stream: s, program: 'launch child; join'}\n"
         "  - {name: child, grid: 3, block: 32}\n"
         "  - {grid: 2, block: 64, process: p, program: 'work 5; sleep 9; end'}"),
	("gpu: toy\nkernels: [{grid: 20, block: 64}]\nsteps:\n"
         "  - {caption: '{cycles}', view: sm, select: warp A1, at: warp A1 stalls, why: true}\n"
         "  - {caption: Which, choices: [{text: a, why: b}, {text: c, right: true}]}\n"
         "  - {caption: '{before.cycles}', set: {block: 32}, compare: true, view: timeline, at: end}\n"
         "  - {caption: Try, challenge: {goal: grid < 9, may_change: grid, solution: {grid: 2}, hint: Fewer}}"),
};

static struct input roll_input(struct dice *dice, uint32_t number)
{
	static const uint32_t exotic[] = {0x1, 0x7f, 0x9b, 0xe9, 0x301, 0x4e2d, 0x1f600};
	struct input input = {.key = number < 0x7f - ' ' ? ' ' + number
	                                                 : INPUT_RIGHT + number % (INPUT_WHEEL_DOWN - INPUT_RIGHT + 1)};

	if (number == 0x7f - ' ')
		input.key = ROLL_FROM(dice, exotic);
	if (input_is_mouse(input)) {
		input.x = (int)roll(dice, 128);
		input.y = (int)roll(dice, 48);
	}
	return input;
}

static void act(struct app *app, struct dice *dice)
{
	const uint32_t number = roll(dice, 256);

	if (number >= 248) {
		const int width = 1 + (int)roll(dice, 200);

		app_resize(app, width, 1 + (int)roll(dice, 60));
	} else if (number >= 240) {
		app_pass_time(app, 10 * roll(dice, 256));
	} else {
		app_input(app, roll_input(dice, number));
	}
	/* Some keys arrive while the last is still being worked on. */
	for (int slice = 0; slice < (number % 5 ? MOST_SLICES : 0) && app_is_busy(app); slice++)
		app_work(app);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct dice dice = {data, size};
	struct app *app = app_create((struct app_options){.ascii = size % 2});
	struct diagnostic problem;
	struct text frame = {0};
	const bool opened = app_open(app, source_from_string("fuzz.yaml", ROLL_FROM(&dice, scenarios)),
	                             (struct overrides){0}, &problem);

	assert(opened);
	while (dice.size > 0 && !app_has_quit(app)) {
		act(app, &dice);
		const struct canvas *canvas = app_draw(app);

		if (dice.size == 0) {
			canvas_write_text(canvas, &frame);
			require_printable(text_string(&frame));
		}
	}
	text_free(&frame);
	app_free(app);
	return 0;
}
