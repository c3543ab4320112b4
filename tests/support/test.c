#include "support/test.h"

#include "warpstep/base/file.h"

struct text test_read_file(const char *path)
{
	struct text content = {0};
	struct diagnostic problem;

	if (!file_read(path, SIZE_MAX - 1, &content, &problem))
		fail_msg("%s", problem.text);
	return content;
}

void test_write_file(const char *path, const char *content)
{
	struct text text = {0};
	struct diagnostic problem;

	text_append(&text, "%s", content);
	if (!file_write(path, &text, &problem))
		fail_msg("%s", problem.text);
	text_free(&text);
}
