/* Keys, clicks and events in the views. */
#include "support/scenario.h"
#include "support/test.h"
#include "support/viewing.h"
#include "warpstep/base/arith.h"

static void press(struct view_context *context, enum view_id view, enum view_move move, int times)
{
	while (times-- > 0)
		views[view].move(context, move);
}

static void assert_view_contains(const struct view_context *context, enum view_id view, const char *needle)
{
	struct text frame = viewing_text(context, view, 80, 20);

	assert_contains(text_string(&frame), needle);
	text_free(&frame);
}

/* Clicks the first cell of the first place that shows `label`, which is ASCII. */
static struct target click(const struct view_context *context, enum view_id view, const char *label)
{
	struct canvas canvas = viewing_draw(context, view, 80, 20);
	struct target target = {.kind = TARGET_NONE};

	for (int i = 80 * 20 - (int)strlen(label); i >= 0; i--) {
		int length = 0;

		while (label[length] && canvas.cells[i + length].glyph == (uint32_t)label[length])
			length++;
		if (!label[length])
			target = canvas_target_at(&canvas, i % 80, i / 80);
	}
	canvas_free(&canvas);
	assert_int_not_equal(target.kind, TARGET_NONE);
	return target;
}

TEST(down_visits_every_sm_and_then_every_queue)
{
	struct view_context context = viewing_open("streams", 150);

	press(&context, VIEW_GPU, MOVE_DOWN, 3);
	assert_int_equal(context.selection.sm, 3);
	press(&context, VIEW_GPU, MOVE_DOWN, 3);
	assert_int_equal(context.selection.kind, SELECT_QUEUE);
	assert_int_equal(context.selection.kernel, 2);
	press(&context, VIEW_GPU, MOVE_DOWN, 3);
	assert_int_equal(context.selection.kind, SELECT_SM);
	assert_int_equal(context.selection.sm, 0);
	press(&context, VIEW_GPU, MOVE_PREVIOUS_GROUP, 1);
	assert_int_equal(context.selection.kind, SELECT_BLOCK);
	assert_int_equal(context.selection.kernel, 1);
	viewing_close(&context);
}

TEST(down_visits_every_block_scheduler_and_warp_once)
{
	struct view_context context = viewing_open("quad", 50);
	uint64_t warps = 0;

	for (int i = 0; i < 3 + 4 + 24; i++) {
		press(&context, VIEW_SM, MOVE_DOWN, 1);
		warps |= context.selection.kind == SELECT_WARP ? bit(context.selection.warp_slot) : 0;
	}
	assert_int_equal(count_bits(warps), 24);
	assert_int_equal(context.selection.kind, SELECT_SCHEDULER);
	assert_int_equal(context.selection.scheduler, 0);
	press(&context, VIEW_SM, MOVE_PREVIOUS_GROUP, 1);
	assert_int_equal(context.selection.scheduler, 3);
	assert_view_contains(&context, VIEW_TIMELINE, "Sched 3");
	viewing_close(&context);
}

TEST(the_selection_shows_in_plain_text)
{
	struct view_context context = viewing_open("quad", 50);

	press(&context, VIEW_SM, MOVE_DOWN, 2);
	assert_view_contains(&context, VIEW_SM, "▸A4");
	assert_view_contains(&context, VIEW_TIMELINE, "▸A4");
	press(&context, VIEW_SM, MOVE_NEXT_GROUP, 1);
	assert_view_contains(&context, VIEW_SM, "▸Scheduler 1");
	press(&context, VIEW_GPU, MOVE_NEXT_GROUP, 1);
	assert_view_contains(&context, VIEW_GPU, "▸Queue");
	press(&context, VIEW_GPU, MOVE_NEXT_GROUP, 1);
	assert_view_contains(&context, VIEW_GPU, "A◂block 0");
	viewing_close(&context);
}

TEST(a_click_selects_what_is_drawn_there)
{
	struct view_context context = viewing_open("quad", 50);
	struct selection warp = click(&context, VIEW_SM, "B5").selection;
	struct selection block = click(&context, VIEW_GPU, "block 3").selection;
	struct warp_info info = sim_warp(history_sim(context.history), 0, warp.warp_slot);

	assert_true(warp.kind == SELECT_WARP && info.block_slot == 1 && info.index == 5);
	assert_int_equal(sim_block(history_sim(context.history), block.sm, block.block_slot).index, 3);
	assert_int_equal(click(&context, VIEW_SM, "Scheduler 2").selection.scheduler, 2);
	assert_int_equal(click(&context, VIEW_GPU, "Queue").selection.kind, SELECT_QUEUE);
	assert_int_equal(click(&context, VIEW_TIMELINE, "L").kind, TARGET_CYCLE);
	viewing_close(&context);
}

TEST(enter_and_escape_go_between_the_levels)
{
	struct view_context context = viewing_open("quad", 50);

	assert_int_equal(view_zoom_in(VIEW_GPU, &context), VIEW_SM);
	assert_int_equal(view_zoom_in(VIEW_SM, &context), VIEW_CODE);
	assert_int_equal(view_zoom_out(VIEW_CODE, &context), VIEW_SM);
	assert_int_equal(view_zoom_out(VIEW_SM, &context), VIEW_GPU);
	assert_int_equal(view_zoom_out(VIEW_TIMELINE, &context), VIEW_TIMELINE);
	assert_view_contains(&context, VIEW_TIMELINE, "4 cycles a column");
	view_zoom_out(VIEW_TIMELINE, &context);
	view_zoom_out(VIEW_TIMELINE, &context);
	assert_view_contains(&context, VIEW_TIMELINE, "Blocks on SMs");
	assert_int_equal(view_zoom_out(VIEW_TIMELINE, &context), VIEW_GPU);
	view_zoom_in(VIEW_TIMELINE, &context);
	assert_view_contains(&context, VIEW_TIMELINE, "16 cycles a column");
	viewing_close(&context);
}

/* The eight warps issue their loads on cycles 0 to 7, and then all wait. */
TEST(each_view_has_its_own_events)
{
	struct view_context context = viewing_open("textbook", 60);
	const struct sim *sim = history_sim(context.history);

	press(&context, VIEW_CODE, MOVE_NEXT_GROUP, 2);
	assert_int_equal(views[VIEW_GPU].last_event(&context, sim), 0);
	assert_int_equal(views[VIEW_SM].last_event(&context, sim), 7);
	assert_int_equal(views[VIEW_CODE].last_event(&context, sim), 2);
	viewing_close(&context);
}

TEST(the_occupancy_view_shows_the_rounding_and_the_textbook_answer)
{
	struct view_context context =
		viewing_of(scenario_from_yaml("gpu: a100\nkernels: [{grid: 1, block: 256, registers: 34}]"), 0);

	assert_view_contains(&context, VIEW_OCCUPANCY, "1,280");
	assert_view_contains(&context, VIEW_OCCUPANCY, "textbook");
	viewing_close(&context);
}

TEST(the_code_view_shows_masked_and_unused_lanes)
{
	struct view_context context = viewing_of(
		scenario_from_yaml(
			"gpu: toy\nkernels: [{grid: 1, block: 20, program: \"if lane < 12\\nsleep 50\\nend\"}]"),
		20);

	assert_view_contains(&context, VIEW_CODE, "■■■■■■■■ ■■■■□□□□ □□□□···· ········  12 active");
	viewing_close(&context);
}

TEST(the_code_view_scrolls_through_a_long_program)
{
	struct text yaml = {0};

	text_append(&yaml, "gpu: toy\nkernels:\n- grid: 1\n  block: 32\n  program: |\n");
	for (int line = 1; line <= 3000; line++)
		text_append(&yaml, "    fadd a, a  # step %d\n", line);

	struct view_context context = viewing_of(scenario_from_yaml(text_string(&yaml)), 4 * 1499);

	assert_view_contains(&context, VIEW_CODE, "Line 1500 of 3000");
	press(&context, VIEW_CODE, MOVE_UP, 30);
	assert_view_contains(&context, VIEW_CODE, "step 1470");
	assert_int_equal(click(&context, VIEW_CODE, "step 1472").value, 1472);
	press(&context, VIEW_CODE, MOVE_NEXT_GROUP, 1);
	assert_view_contains(&context, VIEW_CODE, "step 1500");
	text_free(&yaml);
	viewing_close(&context);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(down_visits_every_sm_and_then_every_queue),
		cmocka_unit_test(down_visits_every_block_scheduler_and_warp_once),
		cmocka_unit_test(the_selection_shows_in_plain_text),
		cmocka_unit_test(a_click_selects_what_is_drawn_there),
		cmocka_unit_test(enter_and_escape_go_between_the_levels),
		cmocka_unit_test(each_view_has_its_own_events),
		cmocka_unit_test(the_occupancy_view_shows_the_rounding_and_the_textbook_answer),
		cmocka_unit_test(the_code_view_shows_masked_and_unused_lanes),
		cmocka_unit_test(the_code_view_scrolls_through_a_long_program),
	};

	return cmocka_run_group_tests_name("selection", tests, NULL, NULL);
}
