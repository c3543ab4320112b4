#include "support/shell.h"
#include "support/test.h"

#define LAUNCH " --gpu t4 --set hardware.sms=2 --grid 16 "

TEST(a_point_is_the_run_of_its_values)
{
	json_t *sweep =
		shell_json("warpstep sweep" LAUNCH "--vary block=256,1024 --vary registers=32..96:32 --json", 0);
	json_t *run = shell_json("warpstep run" LAUNCH "--block 256 --registers 96 --json", 0);

	assert_int_equal(json_array_size(json_at(sweep, "points")), 6);
	assert_json_int(sweep, "points.2.values.block", 256);
	assert_json_int(sweep, "points.2.values.registers", 96);
	assert_json_int(sweep, "points.2.blocks_per_sm", 2);
	assert_true(json_equal(json_at(sweep, "points.2.cycles"), json_at(run, "cycles")));
	assert_true(json_equal(json_at(sweep, "points.2.warp_states"), json_at(run, "warp_states")));
	assert_json_string(sweep, "points.5.error", "cudaErrorLaunchOutOfResources");
	assert_true(json_is_null(json_at(sweep, "points.5.cycles")));
	json_decref(sweep);
	json_decref(run);
}

TEST(keeping_the_threads_keeps_the_work)
{
	json_t *sweep = shell_json("warpstep sweep" LAUNCH "--vary block=64,512 --keep-threads --json", 0);

	assert_json_int(sweep, "points.0.blocks_finished", 64);
	assert_json_int(sweep, "points.1.blocks_finished", 8);
	json_decref(sweep);
	shell_expect("warpstep sweep" LAUNCH "--vary block=64,512", 0, "do not do the same work");
}

TEST(the_plot_shows_failures_and_when_occupancy_stops_helping)
{
	shell_expect("warpstep sweep" LAUNCH "--vary shared=0,80K", 0, "80K  fails: cudaErrorInvalidValue");
	shell_expect("warpstep sweep" LAUNCH "--vary shared=0,32K --max-cycles 9", 0, "stopped at the cycle limit");
	shell_expect("warpstep sweep" LAUNCH "--vary shared=0,32K --grid 2", 0, "Within 5% of that: shared=32K");
}

TEST(a_named_kernel_is_the_one_reported)
{
	json_t *sweep = shell_json("echo '{gpu: toy, kernels: [{name: a, grid: 1}, {name: b, grid: 1}]}' | warpstep "
	                           "sweep - --vary kernels.b.shared=24K --json",
	                           0);

	assert_json_string(sweep, "kernel", "b");
	assert_json_int(sweep, "points.0.blocks_per_sm", 2);
	json_decref(sweep);
}

TEST(csv_keeps_text_as_text)
{
	shell_expect("warpstep sweep" LAUNCH "--vary shared=16K --csv", 0, "shared,status,error,blocks_per_sm,");
	shell_expect("warpstep sweep" LAUNCH "--vary shared=16K --csv", 0, "\n16384,finished,,4,32,100.0,2.0,");
	shell_expect("warpstep sweep" LAUNCH "--vary 'title==SUM(1,\"2\")' --csv", 0,
	             "\n\"'=SUM(1,\"\"2\"\")\",finished");
	shell_expect("warpstep sweep" LAUNCH "--vary priority=-1 --csv", 0, "\n-1,finished");
}

TEST(a_bad_plan_is_refused_before_anything_runs)
{
	shell_expect("warpstep sweep", 2, "--vary: is needed");
	shell_expect("warpstep sweep --grid 2147483647 --vary gpu=toy,h1000", 2, "h1000");
	shell_expect("warpstep sweep --vary blok=1", 2, "did you mean 'block'");
	shell_expect("warpstep sweep --vary block=1 --vary Block=2", 2, "varied twice");
	shell_expect("warpstep sweep --vary block=1 --vary grid=1 --vary seed=1", 2, "at most two");
	shell_expect("warpstep sweep --vary block=1..200 --vary grid=1..200", 2, "this has 40,000");
	shell_expect("warpstep sweep --vary block=1 --json --csv", 2, "choose one");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_point_is_the_run_of_its_values),
		cmocka_unit_test(keeping_the_threads_keeps_the_work),
		cmocka_unit_test(the_plot_shows_failures_and_when_occupancy_stops_helping),
		cmocka_unit_test(a_named_kernel_is_the_one_reported),
		cmocka_unit_test(csv_keeps_text_as_text),
		cmocka_unit_test(a_bad_plan_is_refused_before_anything_runs),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
