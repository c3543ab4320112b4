#include "warpstep/load/builtin.h"

#include <stdio.h>
#include <string.h>

struct label builtin_stem(const struct builtin_file *file)
{
	const char *slash = strrchr(file->path, '/'), *name = slash ? slash + 1 : file->path;
	struct label stem;

	snprintf(stem.text, sizeof stem.text, "%.*s", (int)(strlen(name) - strlen(".yaml")), name);
	return stem;
}

struct label builtin_name(const struct builtin_file *file)
{
	const struct label stem = builtin_stem(file);
	const size_t digits = strspn(stem.text, "0123456789");
	struct label name;

	snprintf(name.text, sizeof name.text, "%s", stem.text + (digits && stem.text[digits] == '-' ? digits + 1 : 0));
	return name;
}

enum builtin_kind builtin_kind(const struct builtin_file *file)
{
	if (strncmp(file->path, "gpus/", strlen("gpus/")) == 0)
		return BUILTIN_GPU;
	return strncmp(file->path, "lessons/", strlen("lessons/")) == 0 ? BUILTIN_LESSON : BUILTIN_EXAMPLE;
}
