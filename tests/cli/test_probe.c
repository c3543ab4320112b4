#include "support/shell.h"
#include "support/test.h"

/* Written for this test, not recorded: two SMs that hold one block each, and a third block on the second. */
#define RECORDING \
	"echo '{\"probe\": 1, \"gpu\": \"Unknown card\", \"major\": 7, \"minor\": 5, \"sms\": 2, \"threads\": 1024," \
	"\"registers\": 16, \"shared\": 0, \"spin\": 1000, \"blocks\": [" \
	"{\"sm\": 0, \"start_ns\": 5000, \"end_ns\": 6500, \"start_clock\": 10, \"end_clock\": 1010}," \
	"{\"sm\": 1, \"start_ns\": 5000, \"end_ns\": 6000, \"start_clock\": 70, \"end_clock\": 1070}," \
	"{\"sm\": 1, \"start_ns\": 6000, \"end_ns\": 7000, \"start_clock\": 1070, \"end_clock\": 2070}]}' | "

TEST(a_recording_stands_beside_the_simulation)
{
	struct shell_result result = shell_run(RECORDING "warpstep probe - | tr -s ' \\n' '  '");
	const char *report = text_string(&result.out);

	assert_contains(report, "compute capability 7.5, 2 SMs");
	assert_contains(report, "Most blocks on an SM at once 1 1 ");
	assert_contains(report, "First start to last end 2.00 us ");
	assert_contains(report,
	                "2 of 3 blocks ran on the SM that the simulation chose, and 2 of the 2 in the first wave");
	assert_contains(report, "The first to differ is block 2.");
	shell_free(&result);
	shell_expect(RECORDING "sed 's/Unknown card/Tesla T4/' | warpstep probe -", 0, "Simulated on T4");
	shell_expect(RECORDING "warpstep probe - --gpu 1.3", 1, "cudaErrorInvalidConfiguration");
}

TEST(a_damaged_recording_is_refused)
{
	shell_expect(RECORDING "cut -c 1-150 | warpstep probe -", 2, "-:");
	shell_expect("echo '[]' | warpstep probe -", 2, "not what `probe record` prints");
	shell_expect(RECORDING "sed 's/\"sm\": 0/\"sm\": 5000/' | warpstep probe -", 2, "\"sm\" must be");
	shell_expect(RECORDING "sed s/6500/4000/ | warpstep probe -", 2, "\"end_ns\" must be");
	shell_expect(RECORDING "warpstep probe - --grid 2", 2, "must stay");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_recording_stands_beside_the_simulation),
		cmocka_unit_test(a_damaged_recording_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
