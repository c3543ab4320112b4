/* CMocka with the standard headers that it needs first. */
#ifndef WARPSTEP_TESTS_TEST_H
#define WARPSTEP_TESTS_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

/* Declares a test that needs no fixture. */
#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_contains(haystack, needle) \
	do { \
		if (!strstr(haystack, needle)) \
			fail_msg("expected \"%s\" in:\n%s", needle, haystack); \
	} while (0)

#endif
