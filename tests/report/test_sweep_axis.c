#include "support/test.h"
#include "warpstep/base/arith.h"
#include "warpstep/report/sweep_axis.h"

TEST(lists_and_ranges_are_read_as_typed)
{
	static const char *const cases[][2] = {
		{"block=32..128:32", "32|64|96|128|"},
		{"block=32..100:32", "32|64|96|"},
		{"sms=1..16:x2", "1|2|4|8|16|"},
		{"priority=-2..0", "-2|-1|0|"},
		{"shared=0..2 KiB", "0|1024|2048|"},
		{"shared=1K..2KB:512", "1024|1536|2048|"},
		{"carveout=0..100%:50%", "0%|50%|100%|"},
		{"at=1us..2us:1us", "1500|3000|"},
		{"gpu = a100, RTX 4090 ,8.6", "a100|RTX 4090|8.6|"},
		{"block=[16, 16],8x8,1..2", "[16, 16]|8x8|1|2|"},
		{"registers=08..010", "8|9|10|"},
	};

	for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
		struct axis axis;
		struct diagnostic problem;
		struct text settings = {0};

		if (!axis_parse(cases[i][0], 1500, &axis, &problem))
			fail_msg("%s", problem.text);
		for (size_t value = 0; value < axis.count; value++)
			text_append(&settings, "%s|", axis.values[value].setting);
		assert_string_equal(text_string(&settings), cases[i][1]);
		text_free(&settings);
		axis_free(&axis);
	}
}

TEST(mistakes_are_named)
{
	static const char *const cases[][2] = {
		{"block", "KEY=VALUES"},       {"block=", "empty"},
		{"block=32,,64", "empty"},     {"block=512,1,024", "not 1,024"},
		{"block=64..32", "backwards"}, {"block=32..", "cannot read"},
		{"block=a..z", "cannot read"}, {"block=1..9:0", "never"},
		{"block=0..9:x2", "never"},    {"grid=1..9007199254740992", "at most 10,000"},
	};

	for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
		struct axis axis;
		struct diagnostic problem;

		assert_false(axis_parse(cases[i][0], 1000, &axis, &problem));
		assert_contains(problem.text, cases[i][1]);
		axis_free(&axis);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(lists_and_ranges_are_read_as_typed),
		cmocka_unit_test(mistakes_are_named),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
