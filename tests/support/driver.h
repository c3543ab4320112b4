/* Drives the visualizer without a terminal, and reads its screen. Each function fails the test when it cannot. */
#ifndef WARPSTEP_TESTS_DRIVER_H
#define WARPSTEP_TESTS_DRIVER_H

#include "warpstep/ui/app/app.h"

/*
 * Two blocks of two warps fit on each of 2 SMs, and two more wait. Warps A0, A1, B0 and B1 load on cycles 0 to 3, and
 * use the result 100 cycles later.
 */
#define TOY_SCENARIO \
	"title: Toy run\ngpu: toy\nkernels:\n  - name: add\n    grid: 6\n    block: 64\n    registers: 16\n" \
	"    shared: 20 KiB\n    program: |\n      ldg v\n      fadd sum, v\n      stg sum\n"

/* Made by driver_set_up and driver_tear_down, which are a test's fixture. */
struct driver {
	struct app *app;
	struct text screen, kept, path;
	char folder[32]; /* empty at first, and removed afterwards */
};

int driver_set_up(void **state);
int driver_tear_down(void **state);

#define DRIVER_TEST(name) \
	static void name##_body(struct driver *driver); \
	static void name(void **state) \
	{ \
		name##_body(*state); \
	} \
	static void name##_body(struct driver *driver)
#define driver_test(name) cmocka_unit_test_setup_teardown(name, driver_set_up, driver_tear_down)

/* Each replaces the app with a new one. */
void driver_start(struct driver *driver, struct app_options options);
void driver_open(struct driver *driver, const char *yaml);
/* As the interactive program would, on a file of this name and content in the folder. */
void driver_open_file(struct driver *driver, const char *name, const char *yaml);

/* The results of these last until the next call of the same function. */
const char *driver_screen(struct driver *driver);
/* Plays a script as `--keys` does, and returns the screen. */
const char *driver_press(struct driver *driver, const char *format, ...) PRINTF_LIKE(2, 3);
/* Clicks on the first place that shows `words`, `offset` columns along, and returns the screen. */
const char *driver_click(struct driver *driver, const char *words, int offset);
/* A copy of the screen, to compare with later. */
const char *driver_keep(struct driver *driver);
const char *driver_path(struct driver *driver, const char *name);

uint64_t driver_cycle(struct driver *driver);
void driver_write(struct driver *driver, const char *name, const char *content);
/* Fails the test unless the file in the folder contains `part`. */
void driver_expect_file(struct driver *driver, const char *name, const char *part);

#define assert_shows(screen, part) \
	do { \
		const char *shown = (screen); \
		assert_contains(shown, part); \
	} while (0)
#define assert_hides(screen, part) \
	do { \
		const char *shown = (screen); \
		if (strstr(shown, part)) \
			fail_msg("did not expect \"%s\" in:\n%s", part, shown); \
	} while (0)

#endif
