/* Several kernels, with the Jetson TX2 experiments of Amert et al., RTSS 2017. A second is 1,000,000 cycles here. */
#include "support/test.h"
#include "support/trial.h"

#define SECOND "program: sleep 1000000"
#define HALF_SECOND "program: sleep 500000"

/* `starts` has a letter or digit for each block: when it starts, in half seconds. */
static void assert_starts(const struct trial *trial, uint32_t kernel, const char *starts)
{
	for (uint32_t block = 0; starts[block]; block++) {
		uint64_t expected =
			500000U * (uint64_t)(starts[block] <= '9' ? starts[block] - '0' : starts[block] - 'a' + 10);

		assert_in_range(trial_span(trial, kernel, block).start, expected, expected + 20000);
	}
}

static void assert_held(struct trial *trial, uint64_t cycle, uint32_t kernel, enum hold hold, uint32_t by)
{
	sim_run_to(trial->sim, cycle);
	assert_int_equal(sim_kernel(trial->sim, kernel).hold, hold);
	assert_int_equal(sim_kernel(trial->sim, kernel).other, by);
}

TEST(only_the_head_of_the_queue_places_blocks)
{
	struct trial *trial =
		trial_start("{gpu: tx2, kernels: ["
	                    "{name: k1, stream: a, grid: 6, block: 768, " SECOND "},"
	                    "{name: k2, stream: a, grid: 2, block: 512, " SECOND "},"
	                    "{name: k4, stream: b, at: 200000, grid: 4, block: 256, shared: 32K, " SECOND "},"
	                    "{name: k5, stream: c, at: 400000, grid: 2, block: 256, shared: 32K, " SECOND "}]}");

	assert_held(trial, 300000, 1, HOLD_STREAM, 0);
	assert_held(trial, 300000, 2, HOLD_KERNEL_AHEAD, 0);
	assert_held(trial, 300000, 3, HOLD_NOT_LAUNCHED, SIM_NONE);
	assert_held(trial, 1500000, 3, HOLD_RESOURCE, SIM_NONE);
	trial_finish(trial);
	assert_starts(trial, 0, "000022");
	assert_starts(trial, 1, "44");
	assert_starts(trial, 2, "2222");
	assert_starts(trial, 3, "44");
	trial_free(trial);
}

TEST(the_default_stream_overlaps_with_nothing)
{
	static const char *const starts[] = {"000022", "4", "6666", "8888", "a", "cc"};
	struct trial *trial = trial_start("{gpu: tx2, kernels: ["
	                                  "{name: k1, stream: a, grid: 6, block: 768, " SECOND "},"
	                                  "{name: k2, at: 200000, grid: 1, block: 1024, " SECOND "},"
	                                  "{name: k3, stream: b, at: 400000, grid: 4, block: 256, " SECOND "},"
	                                  "{name: k4, stream: b, at: 400000, grid: 4, block: 256, " SECOND "},"
	                                  "{name: k5, at: 600000, grid: 1, block: 1024, " SECOND "},"
	                                  "{name: k6, stream: c, at: 800000, grid: 2, block: 256, " SECOND "}]}");

	assert_held(trial, 900000, 1, HOLD_DEFAULT_STREAM, 0);
	assert_held(trial, 900000, 2, HOLD_DEFAULT_STREAM, 1);
	trial_finish(trial);
	for (uint32_t kernel = 0; kernel < 6; kernel++)
		assert_starts(trial, kernel, starts[kernel]);
	trial_free(trial);
}

TEST(priority_orders_waiting_blocks_and_evicts_none)
{
	struct trial *trial = trial_start(
		"{gpu: tx2, kernels: ["
		"{name: k1, stream: a, grid: 8, block: 1024, " HALF_SECOND "},"
		"{name: k2, stream: b, priority: -1, at: 200000, grid: 16, block: 1024, " HALF_SECOND "},"
		"{name: k3, stream: c, priority: -1, at: 500000, grid: 16, block: 1024, " HALF_SECOND "}]}");

	assert_held(trial, 300000, 0, HOLD_PRIORITY, 1);
	trial_finish(trial);
	assert_starts(trial, 0, "00009999");
	assert_starts(trial, 1, "1111222233334444");
	assert_starts(trial, 2, "5555666677778888");
	assert_int_equal(sim_totals(trial->sim).preemptions, 0);
	trial_free(trial);
}

TEST(backfilling_lets_a_small_kernel_pass_one_that_does_not_fit)
{
	struct trial *trial = trial_start("{gpu: tx2, hardware: {kernel_policy: backfill}, kernels: ["
	                                  "{name: big, stream: a, grid: 6, block: 768, " SECOND
	                                  "}, {name: small, stream: b, grid: 4, block: 256, " SECOND "}]}");

	trial_finish(trial);
	assert_starts(trial, 1, "0000");
	trial_free(trial);
}

TEST(the_cap_on_concurrent_kernels_holds_even_an_urgent_one)
{
	struct trial *trial =
		trial_start("{gpu: tx2, hardware: {concurrent_kernels: 1}, kernels: ["
	                    "{name: a, stream: a, grid: 5, block: 1024, " SECOND
	                    "}, {name: b, stream: b, at: 100, priority: -1, grid: 1, block: 32, " SECOND "}]}");

	assert_held(trial, 1000, 1, HOLD_KERNEL_LIMIT, SIM_NONE);
	trial_finish(trial);
	assert_starts(trial, 1, "4");
	trial_free(trial);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_the_head_of_the_queue_places_blocks),
		cmocka_unit_test(the_default_stream_overlaps_with_nothing),
		cmocka_unit_test(priority_orders_waiting_blocks_and_evicts_none),
		cmocka_unit_test(backfilling_lets_a_small_kernel_pass_one_that_does_not_fit),
		cmocka_unit_test(the_cap_on_concurrent_kernels_holds_even_an_urgent_one),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
