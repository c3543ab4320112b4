/* Moving through time: steps, events, playing, the scrub bar, bookmarks and "run until". */
#include "support/driver.h"
#include "support/test.h"

#define ENDLESS "gpu: toy\nkernels:\n  - grid: 2147483647\n    block: 256\n"
/* Too many warps for its length to be known at the start. */
#define LONG_RUN "gpu: toy\nkernels:\n  - grid: 2000\n    block: 256\n    program: |\n      ldg v\n      stg v\n"

static uint64_t cycle_after(struct driver *driver, const char *keys)
{
	driver_press(driver, "%s", keys);
	return driver_cycle(driver);
}

DRIVER_TEST(it_starts_paused_and_steps_both_ways)
{
	driver_open(driver, TOY_SCENARIO);
	assert_shows(driver_screen(driver), "cycle 0  paused");
	assert_int_equal(app_timeout(driver->app), APP_NO_TIMEOUT);
	assert_int_equal(cycle_after(driver, "Left"), 0);
	assert_int_equal(cycle_after(driver, "Right*5 Left*2"), 3);
	assert_shows(driver_press(driver, "End"), "finished");
	assert_shows(driver_press(driver, "Right"), "The run ends here");
	assert_int_equal(cycle_after(driver, "Home"), 0);
}

DRIVER_TEST(a_frame_does_not_depend_on_how_far_one_has_looked)
{
	for (int view = 1; view <= 6; view++) {
		driver_open(driver, view % 2 ? LONG_RUN : TOY_SCENARIO);
		driver_press(driver, "%d g 150 Enter", view);
		const char *first = driver_keep(driver);

		assert_string_equal(driver_press(driver, "End g 160 Enter Left*10"), first);
	}
}

DRIVER_TEST(events_skip_the_wait_for_memory)
{
	driver_open(driver, TOY_SCENARIO);
	assert_int_equal(cycle_after(driver, "2 n n n"), 3);
	assert_int_equal(cycle_after(driver, "n"), 100);
	assert_int_equal(cycle_after(driver, "p"), 3);
	assert_int_equal(cycle_after(driver, "PageDown"), 100);
	assert_int_equal(cycle_after(driver, "g 50 Enter p"), 3);
	assert_int_equal(cycle_after(driver, "p*9"), 0);
}

DRIVER_TEST(going_to_a_cycle_takes_numbers_as_people_type_them)
{
	driver_open(driver, LONG_RUN);
	assert_int_equal(cycle_after(driver, "g 1,412 Enter"), 1412);
	assert_int_equal(cycle_after(driver, "g +88 Enter"), 1500);
	assert_int_equal(cycle_after(driver, "g -2000 Enter"), 0);
	assert_int_equal(cycle_after(driver, "g 77 Escape"), 0);
	assert_shows(driver_press(driver, "g 12é Enter"), "Go to cycle");
	assert_int_equal(cycle_after(driver, "Backspace Enter"), 12);
	assert_int_equal(cycle_after(driver, "Backspace"), 0);
}

static void play_for(struct driver *driver, int frames)
{
	while (frames-- > 0) {
		app_pass_time(driver->app, 25);
		app_settle(driver->app);
	}
}

DRIVER_TEST(playing_keeps_to_its_speed_and_stops_at_the_end)
{
	driver_open(driver, TOY_SCENARIO);
	driver_press(driver, "Space");
	play_for(driver, 40);
	assert_shows(driver_screen(driver), "cycle 10  playing 10/s");
	driver_press(driver, "-*9");
	play_for(driver, 80);
	assert_shows(driver_screen(driver), "cycle 12  playing 1/s");
	assert_shows(driver_press(driver, "Right"), "cycle 13  paused");
	assert_shows(driver_press(driver, "+*20 Space"), "playing flat out");
	play_for(driver, 1);
	assert_shows(driver_screen(driver), "finished");
	assert_int_equal(app_timeout(driver->app), APP_NO_TIMEOUT);
}

DRIVER_TEST(any_key_stops_a_long_journey)
{
	driver_open(driver, ENDLESS);
	app_input(driver->app, (struct input){.key = INPUT_END});
	app_work(driver->app);
	app_work(driver->app);
	assert_true(app_is_busy(driver->app));
	assert_shows(driver_screen(driver), "Any key stops");
	uint64_t reached = driver_cycle(driver);

	assert_true(reached > 0);
	app_input(driver->app, (struct input){.key = 'e'});
	app_settle(driver->app);
	assert_shows(driver_screen(driver), "Stopped at cycle");
	assert_hides(driver_screen(driver), "What if");
	assert_int_equal(driver_cycle(driver), reached);
}

DRIVER_TEST(steps_that_come_faster_than_the_work_add_up)
{
	driver_open(driver, TOY_SCENARIO);
	driver_press(driver, "g 50 Enter");
	for (int i = 0; i < 3; i++)
		app_input(driver->app, (struct input){.key = INPUT_LEFT});
	assert_int_equal(cycle_after(driver, ""), 47);
	driver_press(driver, "2 g 101 Enter");
	app_input(driver->app, (struct input){.key = INPUT_LEFT});
	app_input(driver->app, (struct input){.key = 'n'});
	assert_int_equal(cycle_after(driver, ""), 101);
}

DRIVER_TEST(the_scrub_bar_of_a_short_run_measures_time)
{
	driver_open(driver, TOY_SCENARIO);
	uint64_t end = cycle_after(driver, "End");

	assert_shows(driver_screen(driver), "100% of time");
	assert_int_equal(cycle_after(driver, "Click:34,23"), (end + 1) / 2);
	assert_int_equal(cycle_after(driver, "Drag:1,10"), 0);
	assert_int_equal(cycle_after(driver, "Drag:80,10"), end);
	assert_int_equal(cycle_after(driver, "WheelUp:34,23*3"), end - 3);
	assert_int_equal(cycle_after(driver, "Drag:1,23"), end - 3);
}

DRIVER_TEST(a_point_on_the_bar_of_a_long_run_is_the_same_from_either_side)
{
	driver_open(driver, LONG_RUN);
	assert_shows(driver_press(driver, "Click:34,23"), "50% of work");
	const char *from_the_start = driver_keep(driver);

	assert_string_equal(driver_press(driver, "End Click:34,23"), from_the_start);
	assert_string_equal(driver_press(driver, "Home g 50%% Enter"), from_the_start);
}

DRIVER_TEST(bookmarks_keep_the_cycle_and_the_view)
{
	driver_open(driver, TOY_SCENARIO);
	assert_shows(driver_press(driver, "j"), "no bookmarks yet");
	driver_press(driver, "4 g 120 Enter b 2 g 30 Enter b 1 Home");
	assert_shows(driver_screen(driver), "─▼─");
	assert_int_equal(cycle_after(driver, "j"), 30);
	assert_shows(driver_press(driver, "j"), "[4 Code]");
	assert_int_equal(cycle_after(driver, "j"), 30);
	assert_shows(driver_press(driver, "b j"), "Bookmark 1 of 1");
	for (int i = 0; i < 40; i++)
		driver_press(driver, "Right b");
	assert_shows(driver_screen(driver), "room for 32");
}

DRIVER_TEST(it_runs_until_the_selection_issues_stalls_or_ends)
{
	driver_open(driver, TOY_SCENARIO);
	app_select(driver->app, (struct selection){.kind = SELECT_WARP, .warp_slot = 1});
	assert_shows(driver_press(driver, "2 r"), "Run until warp A1");
	assert_int_equal(cycle_after(driver, "i"), 1);
	assert_int_equal(cycle_after(driver, "r s"), 2);
	assert_int_equal(cycle_after(driver, "r i"), 101);
	assert_in_range(cycle_after(driver, "r e"), 105, 107);
	assert_shows(driver_press(driver, "End r i"), "did not happen before the run ended");

	app_select(driver->app, (struct selection){.kind = SELECT_BLOCK});
	uint64_t block_end = cycle_after(driver, "Home r e");

	app_select(driver->app, (struct selection){.kind = SELECT_QUEUE});
	assert_int_equal(cycle_after(driver, "Home 1 r i"), block_end);
	assert_int_equal(cycle_after(driver, "Home n"), block_end);
}

DRIVER_TEST(why_follows_time_and_jumps_to_the_cause)
{
	driver_open(driver, TOY_SCENARIO);
	app_select(driver->app, (struct selection){.kind = SELECT_WARP, .warp_slot = 1});
	assert_shows(driver_press(driver, "2 w g 50 Enter"), "Why: warp A1");
	assert_shows(driver_screen(driver), "Long Scoreboard");
	assert_int_equal(cycle_after(driver, "Enter"), 1);
	assert_int_equal(cycle_after(driver, "Backspace"), 50);
	assert_hides(driver_press(driver, "Escape"), "Why:");
	assert_shows(driver_screen(driver), "[2 SM]");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		driver_test(it_starts_paused_and_steps_both_ways),
		driver_test(a_frame_does_not_depend_on_how_far_one_has_looked),
		driver_test(events_skip_the_wait_for_memory),
		driver_test(going_to_a_cycle_takes_numbers_as_people_type_them),
		driver_test(playing_keeps_to_its_speed_and_stops_at_the_end),
		driver_test(any_key_stops_a_long_journey),
		driver_test(steps_that_come_faster_than_the_work_add_up),
		driver_test(the_scrub_bar_of_a_short_run_measures_time),
		driver_test(a_point_on_the_bar_of_a_long_run_is_the_same_from_either_side),
		driver_test(bookmarks_keep_the_cycle_and_the_view),
		driver_test(it_runs_until_the_selection_issues_stalls_or_ends),
		driver_test(why_follows_time_and_jumps_to_the_cause),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
