#include <stdlib.h>
#include <unistd.h>

#include "support/test.h"
#include "warpstep/base/file.h"
#include "warpstep/base/format.h"
#include "warpstep/base/suggest.h"

TEST(numbers_read_as_people_write_them)
{
	assert_string_equal(format_count(999).text, "999");
	assert_string_equal(format_count(UINT64_MAX).text, "18,446,744,073,709,551,615");
	assert_string_equal(format_bytes(520).text, "520 B");
	assert_string_equal(format_bytes(28672).text, "28 KiB");
	assert_string_equal(format_bytes(1536).text, "1.5 KiB");
	assert_string_equal(format_percent(200.0 / 3).text, "66.7%");
	assert_string_equal(format_percent(99.99).text, "100%");
	assert_string_equal(format_seconds(12.34e-6).text, "12.3 us");
	assert_string_equal(format_plural(1, "block").text, "1 block");
	assert_string_equal(format_plural(1024, "warp").text, "1,024 warps");
}

TEST(a_long_label_is_cut_between_characters)
{
	assert_int_equal(strlen(format_label("%61s%s", "", "éé").text), 63);
	assert_int_equal(strlen(format_label("%62s%s", "", "éé").text), 62);
	assert_int_equal(strlen(format_label("%61s%s", "", "行列").text), 61);
}

TEST(the_closest_word_is_suggested_and_a_distant_one_is_not)
{
	struct suggestion near = {.typed = "Regsiters"}, far = {.typed = "banana"};

	suggestion_offer(&near, "barriers");
	suggestion_offer(&near, "registers");
	suggestion_offer(&far, "registers");
	assert_string_equal(near.best, "registers");
	assert_null(far.best);
}

TEST(a_diagnostic_names_its_place_and_carries_no_control_characters)
{
	struct diagnostic problem;

	assert_false(diagnose(&problem, (struct place){"a.yaml", 3, 7}, "bad %s", "\x1b[2J\xc2\x9b"));
	assert_string_equal(problem.text, "a.yaml:3:7: bad ?[2J??");
}

TEST(a_file_is_replaced_whole_and_read_within_a_limit)
{
	char path[] = "/tmp/warpstep-test-XXXXXX";
	struct text written = {0}, content = {0};
	struct diagnostic problem;

	close(mkstemp(path));
	text_append(&written, "%d bytes", 7);
	assert_true(file_write(path, &written, &problem));
	assert_true(file_read(path, 7, &content, &problem));
	assert_string_equal(text_string(&content), "7 bytes");
	assert_false(file_read(path, 6, &content, &problem));
	assert_contains(problem.text, "larger than the limit of 6 B");
	unlink(path);
	assert_false(file_write("/nonexistent/file", &written, &problem));
	assert_contains(problem.text, "/nonexistent/file: cannot write");
	text_free(&written);
	text_free(&content);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(numbers_read_as_people_write_them),
		cmocka_unit_test(a_long_label_is_cut_between_characters),
		cmocka_unit_test(the_closest_word_is_suggested_and_a_distant_one_is_not),
		cmocka_unit_test(a_diagnostic_names_its_place_and_carries_no_control_characters),
		cmocka_unit_test(a_file_is_replaced_whole_and_read_within_a_limit),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
