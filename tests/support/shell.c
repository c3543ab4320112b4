#include "support/shell.h"

#include <stdlib.h>
#include <sys/wait.h>

#include "support/test.h"
#include "warpstep/base/alloc.h"
#include "warpstep/base/format.h"

struct shell_result shell_run(const char *format, ...)
{
	char folder[] = "/tmp/warpstep-test-XXXXXX";
	struct shell_result result = {0};
	struct text script = {0};
	va_list arguments;

	assert_non_null(mkdtemp(folder));
	text_append(&script, "mkdir %s/scratch\n", folder);
	text_append(&script, "export SCRATCH=%s/scratch XDG_STATE_HOME=%s/state LC_ALL=C.UTF-8\n", folder, folder);
	text_append(&script, "PATH=\"$PWD/$(dirname " WARPSTEP_PROGRAM "):$PATH\"\n");
	text_append(&script, "exec </dev/null >%s/out 2>%s/err\n", folder, folder);
	va_start(arguments, format);
	text_append_list(&script, format, arguments);
	va_end(arguments);
	const int status = system(script.bytes);

	result.status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
	result.out = test_read_file(format_label("%s/out", folder).text);
	result.err = test_read_file(format_label("%s/err", folder).text);
	text_clear(&script);
	text_append(&script, "rm -rf %s", folder);
	assert_int_equal(system(script.bytes), 0);
	text_free(&script);
	return result;
}

void shell_free(struct shell_result *result)
{
	text_free(&result->out);
	text_free(&result->err);
}

static struct shell_result run_to_status(const char *line, int status)
{
	const struct shell_result result = shell_run("%s", line);

	if (result.status != status)
		fail_msg("%s\nexited with %d, not %d:\n%s%s", line, result.status, status, text_string(&result.out),
		         text_string(&result.err));
	return result;
}

void shell_expect(const char *line, int status, const char *part)
{
	struct shell_result result = run_to_status(line, status);
	const char *printed = text_string(status == 2 ? &result.err : &result.out);

	if (!strstr(printed, part))
		fail_msg("%s\ndid not print \"%s\" in:\n%s", line, part, printed);
	shell_free(&result);
}

json_t *shell_json(const char *line, int status)
{
	struct shell_result result = run_to_status(line, status);
	json_error_t error;
	json_t *root = json_loads(text_string(&result.out), JSON_REJECT_DUPLICATES, &error);

	if (!root)
		fail_msg("%s\nprinted no JSON: %s on line %d", line, error.text, error.line);
	shell_free(&result);
	return root;
}

json_t *json_at(json_t *root, const char *path)
{
	json_t *value = root;

	for (const char *step = path; value && *step; step += *step == '.') {
		char *key = alloc_substring(step, strcspn(step, "."));

		value = json_is_array(value) ? json_array_get(value, strtoul(key, NULL, 10))
		                             : json_object_get(value, key);
		step += strlen(key);
		free(key);
	}
	if (!value)
		fail_msg("the JSON has no %s", path);
	return value;
}
