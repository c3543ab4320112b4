#include <signal.h>

#include "support/shell.h"
#include "support/test.h"

#define SLEEPERS "warpstep run --gpu toy --grid 5 --block 32 --shared 40K --set 'program=sleep 100'"
#define YAML(text) "echo '" text "' | warpstep run - "

TEST(blocks_are_listed_in_index_order)
{
	json_t *report = shell_json(SLEEPERS " --json --blocks", 0), *blocks = json_at(report, "kernels.0.blocks");
	const json_int_t stay = json_integer_value(json_at(blocks, "0.end"));

	assert_json_string(report, "status", "finished");
	assert_json_int(report, "warp_instructions", 5);
	assert_json_int(report, "cycles", 3 * stay);
	assert_json_int(report, "kernels.0.end", 3 * stay);
	assert_json_string(report, "kernels.0.held_by.0", "shared");
	assert_int_equal(json_array_size(blocks), 5);
	for (size_t i = 0; i < 5; i++) {
		assert_json_int(json_array_get(blocks, i), "sm", i % 2);
		assert_json_int(json_array_get(blocks, i), "start", (json_int_t)i / 2 * stay);
	}
	json_decref(report);
	shell_expect(SLEEPERS, 0, "Queued blocks waited for free shared memory.");
	shell_expect(SLEEPERS, 0, "Residency is exact; timing is a model.");
	shell_expect("export LC_ALL=C; " SLEEPERS, 0, "% ####");
}

TEST(failures_exit_with_1_and_still_report)
{
	json_t *limit = shell_json(SLEEPERS " --json --blocks --max-cycles 50", 1);
	json_t *error = shell_json("warpstep run --json --blocks --grid 2147483647 --block 2048", 1);
	json_t *deadlock =
		shell_json(YAML("{gpu: toy, kernels: [{grid: 3, shared: 40K, program: grid_sync}]}") "--json", 1);

	assert_json_string(limit, "status", "cycle_limit");
	assert_true(json_is_null(json_at(limit, "kernels.0.end")));
	assert_true(json_is_null(json_at(limit, "kernels.0.blocks.0.end")));
	assert_true(json_is_null(json_at(limit, "kernels.0.blocks.4.sm")));
	assert_json_string(error, "status", "launch_error");
	assert_json_string(error, "kernels.0.error.name", "cudaErrorInvalidConfiguration");
	assert_json_string(deadlock, "status", "deadlock");
	assert_contains(json_string_value(json_at(deadlock, "deadlock")), "shared memory");
	json_decref(limit);
	json_decref(error);
	json_decref(deadlock);
}

TEST(kernels_say_what_held_them_back)
{
#define STREAMS \
	YAML("{gpu: toy, kernels: [{name: a, stream: s, grid: 4, shared: 40K, program: sleep 900}, {name: b, stream: " \
	     "s, grid: 1}, {name: c, stream: t, grid: 1}]}")
	json_t *report = shell_json(STREAMS "--json", 0);

	assert_json_string(report, "kernels.1.held_by.0", "stream");
	assert_json_string(report, "kernels.2.held_by.0", "kernel_ahead");
	json_decref(report);
	shell_expect(STREAMS, 0, "waited for a (ahead in the same stream)");
	shell_expect(STREAMS, 0, "Kernels over time");
}

TEST(a_preempted_block_has_several_stays)
{
	json_t *report = shell_json(YAML("{gpu: t4, debugger: [{at: 5000, duration: 100}], kernels: [{grid: 1, "
	                                 "program: sleep 900000}]}") "--json --blocks",
	                            0);
	json_t *block = json_at(report, "kernels.0.blocks.0");

	assert_json_int(report, "preemptions", 1);
	assert_int_equal(json_array_size(json_at(block, "stays")), 2);
	assert_true(json_equal(json_at(block, "start"), json_at(block, "stays.0.start")));
	assert_true(json_equal(json_at(block, "end"), json_at(block, "stays.1.end")));
	json_decref(report);
}

TEST(each_repeated_launch_is_the_run_of_its_seed)
{
#define UNEVEN "warpstep run --gpu t4 --set hardware.sms=3 --grid 40 "
	json_t *launches = shell_json(UNEVEN "--json --seed 7 --launches 5", 0),
	       *third = shell_json(UNEVEN "--json --seed 9 --blocks", 0);

	assert_json_int(launches, "launches.2.seed", 9);
	assert_true(json_equal(json_at(launches, "launches.2.cycles"), json_at(third, "cycles")));
	for (size_t i = 0; i < 40; i++)
		assert_true(json_equal(json_at(json_array_get(json_at(launches, "kernels.0.blocks"), i), "sms.2"),
		                       json_at(json_array_get(json_at(third, "kernels.0.blocks"), i), "sm")));
	assert_in_range(json_integer_value(json_at(launches, "kernels.0.blocks_moved")), 1, 40 - 12);
	json_decref(launches);
	json_decref(third);
	shell_expect(UNEVEN "--launches 3 --gpu gtx280", 0, "No block met more than one SM");
	shell_expect(UNEVEN "--launches 3 --block 2048", 1, "The nearest launch that works");
}

TEST(the_trace_has_blocks_and_warp_states)
{
	json_t *trace = shell_json(
		       SLEEPERS " --set 'name=a\"\\b' --trace-sm 1 --trace $SCRATCH/t >/dev/null && cat $SCRATCH/t", 0),
	       *event = NULL;
	size_t index = 0, blocks = 0, issues = 0;

	json_array_foreach(json_at(trace, "traceEvents"), index, event) {
		const char *name = json_string_value(json_at(event, "name"));

		blocks += strcmp(name, "a\"\\b") == 0;
		issues += strcmp(name, "selected") == 0;
		if (strcmp(json_string_value(json_at(event, "ph")), "X") == 0)
			assert_true(json_integer_value(json_at(event, "dur")) > 0);
	}
	assert_int_equal(blocks, 5);
	assert_int_equal(issues, 2);
	json_decref(trace);
	shell_expect("warpstep run --block 2048 --trace -", 1, "cudaErrorInvalidConfiguration");
}

TEST(recordings_have_limits_and_a_plain_run_has_none)
{
	shell_expect("warpstep run --grid 2147483647 --blocks", 2, "--blocks: records at most 1,048,576 blocks");
	shell_expect("warpstep run --grid 2147483647 --trace $SCRATCH/t", 2, "--trace: records at most");
	shell_expect("warpstep run --grid 5000 --launches 1000", 2, "at most 4,194 blocks");
	shell_expect("warpstep run --grid 2147483647 --max-cycles 100", 1, "Stopped at cycle 100");
}

TEST(ctrl_c_reports_the_run_so_far)
{
	signal(SIGINT, SIG_DFL);
	shell_expect("(sleep 1; kill -INT $$) & exec warpstep run --gpu toy --grid 2147483647", 128 + SIGINT,
	             "Interrupted at cycle");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(blocks_are_listed_in_index_order),
		cmocka_unit_test(failures_exit_with_1_and_still_report),
		cmocka_unit_test(kernels_say_what_held_them_back),
		cmocka_unit_test(a_preempted_block_has_several_stays),
		cmocka_unit_test(each_repeated_launch_is_the_run_of_its_seed),
		cmocka_unit_test(the_trace_has_blocks_and_warp_states),
		cmocka_unit_test(recordings_have_limits_and_a_plain_run_has_none),
		cmocka_unit_test(ctrl_c_reports_the_run_so_far),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
