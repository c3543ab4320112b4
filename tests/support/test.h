/* CMocka with the standard headers that it needs first, and what most tests need beside it. */
#ifndef WARPSTEP_TESTS_TEST_H
#define WARPSTEP_TESTS_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "warpstep/base/text.h"

/* Declares a test that needs no fixture. */
#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_contains(haystack, needle) \
	do { \
		if (!strstr(haystack, needle)) \
			fail_msg("expected \"%s\" in:\n%s", needle, haystack); \
	} while (0)

/* Each fails the test when it cannot. */
struct text test_read_file(const char *path);
void test_write_file(const char *path, const char *content);

#endif
