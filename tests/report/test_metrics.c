#include "support/scenario.h"
#include "support/test.h"
#include "warpstep/report/metrics.h"
#include "warpstep/report/run.h"

#define assert_close(actual, expected) assert_float_equal((float)(actual), (float)(expected), 1e-4F)

static struct metrics metrics_at_end(const char *yaml)
{
	struct scenario scenario = scenario_from_yaml(yaml);
	struct sim *sim = sim_create(&scenario, (struct sim_options){0});

	sim_run_to(sim, SCENARIO_MAX_CYCLE);
	const struct metrics metrics = metrics_of(&scenario, 0, sim);

	sim_free(sim);
	scenario_free(&scenario);
	return metrics;
}

TEST(nsight_computes_identities_hold)
{
	const struct metrics metrics = metrics_at_end("gpu: k40\nkernels: [{grid: 200, block: 96}]");
	const double *value = metrics.values;
	double states = 0;

	for (int i = 0; i < WARP_STATE_COUNT; i++)
		states += metrics.warp_states[i];
	assert_close(metrics.warp_states[WARP_SELECTED], 1);
	assert_close(states, value[METRIC_WARP_CYCLES_PER_INSTRUCTION]);
	assert_close(states, value[METRIC_ACTIVE_WARPS] / value[METRIC_ISSUED_WARPS]);
	assert_close(value[METRIC_ELIGIBLE_WARPS],
	             value[METRIC_ISSUED_WARPS] * (1 + metrics.warp_states[WARP_NOT_SELECTED]));
	assert_close(value[METRIC_ISSUE_ACTIVE] + value[METRIC_NO_ELIGIBLE], 100);
	assert_close(value[METRIC_WAVES], 200.0 / (15 * 16));
	assert_close(value[METRIC_BLOCKS_FINISHED], 200);
	assert_int_equal(metrics_top_stall(&metrics), WARP_LONG_SCOREBOARD);
}

TEST(idle_sms_do_not_lower_achieved_occupancy)
{
	const struct metrics metrics = metrics_at_end("gpu: toy\nhardware: {sms: 4, warps_per_sm: 4, clock_mhz: 500}\n"
	                                              "kernels: [{grid: 1, block: 20, program: sleep 1000}]");

	assert_close(metrics.values[METRIC_ACHIEVED_OCCUPANCY], 25);
	assert_close(metrics.values[METRIC_SMS_USED], 1);
	assert_close(metrics.values[METRIC_SM_ACTIVE], 25);
	assert_close(metrics.values[METRIC_ACTIVE_THREADS], 20);
	assert_close(metrics.values[METRIC_SECONDS] * 500e6, metrics.values[METRIC_CYCLES]);
}

TEST(the_launch_cost_is_added_once)
{
	const struct metrics without = metrics_at_end("gpu: toy\nkernels: [{grid: 3}]");
	const struct metrics with = metrics_at_end("gpu: toy\nhardware: {overhead.launch: 700}\nkernels: [{grid: 3}]");

	assert_close(with.values[METRIC_CYCLES] - without.values[METRIC_CYCLES], 700);
}

TEST(a_failed_launch_has_only_zeros)
{
	const struct metrics metrics = metrics_at_end("gpu: a100\nkernels: [{block: 2000}]");

	for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
		assert_true(metrics.values[metric] == 0);
}

TEST(no_two_metrics_share_an_id)
{
	for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
		for (enum metric earlier = 0; earlier < metric; earlier++)
			assert_string_not_equal(metric_names[earlier].id, metric_names[metric].id);
}

TEST(recording_changes_nothing_and_the_warp_log_adds_up)
{
	struct scenario scenario = scenario_from_yaml("gpu: t4\nhardware: {sms: 1}\nkernels: [{grid: 9}]");
	struct run *plain = run_simulate(&scenario, (struct run_options){.max_cycles = SCENARIO_MAX_CYCLE});
	struct run *logged = run_simulate(
		&scenario,
		(struct run_options){.max_cycles = SCENARIO_MAX_CYCLE, .block_limit = 9, .waits = true, .warps = true});
	const struct sim_totals totals = sim_totals(plain->sim);
	uint64_t cycles[WARP_STATE_COUNT] = {0};

	assert_int_equal(logged->outcome, RUN_COMPLETE);
	assert_int_equal(sim_cycle(logged->sim), sim_cycle(plain->sim));
	for (size_t i = 0; i < logged->warps.count; i++)
		cycles[logged->warps.slices[i].state] += logged->warps.slices[i].end - logged->warps.slices[i].start;
	assert_memory_equal(cycles, totals.state_cycles, sizeof cycles);
	for (uint64_t block = 0; block < 9; block++)
		assert_int_equal(run_stays(logged, 0, block).count, 1);
	run_free(plain);
	run_free(logged);
	scenario_free(&scenario);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(nsight_computes_identities_hold),
		cmocka_unit_test(idle_sms_do_not_lower_achieved_occupancy),
		cmocka_unit_test(the_launch_cost_is_added_once),
		cmocka_unit_test(a_failed_launch_has_only_zeros),
		cmocka_unit_test(no_two_metrics_share_an_id),
		cmocka_unit_test(recording_changes_nothing_and_the_warp_log_adds_up),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
