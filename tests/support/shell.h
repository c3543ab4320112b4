/* Runs the real program through the shell. */
#ifndef WARPSTEP_TESTS_SHELL_H
#define WARPSTEP_TESTS_SHELL_H

#include <jansson.h>

#include "warpstep/base/text.h"

struct shell_result {
	int status; /* 128 + the signal, for one that was killed */
	struct text out, err;
};

/*
 * Runs a command line from the project root, in the C.UTF-8 locale and with empty input. `warpstep` is the program
 * under test, and $SCRATCH an empty folder that is removed afterwards.
 */
struct shell_result shell_run(const char *format, ...) PRINTF_LIKE(1, 2);
void shell_free(struct shell_result *result);

/* Fails the test unless it exits with `status` and prints `part`: on standard error for status 2, else on output. */
void shell_expect(const char *line, int status, const char *part);
/* Fails the test unless it exits with `status` and prints one JSON document. Release with json_decref. */
json_t *shell_json(const char *line, int status);

/* Follows a path such as "kernels.0.name", and fails the test if nothing is there. */
json_t *json_at(json_t *root, const char *path);

#define assert_json_int(root, path, expected) \
	do { \
		assert_true(json_is_integer(json_at(root, path))); \
		assert_int_equal(json_integer_value(json_at(root, path)), expected); \
	} while (0)
#define assert_json_string(root, path, expected) assert_string_equal(json_string_value(json_at(root, path)), expected)

#endif
