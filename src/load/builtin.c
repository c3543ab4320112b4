#include "warpstep/load/builtin.h"

#include <string.h>

struct label builtin_stem(const struct builtin_file *file)
{
	const char *slash = strrchr(file->path, '/'), *name = slash ? slash + 1 : file->path;

	return format_label("%.*s", (int)(strlen(name) - strlen(".yaml")), name);
}

struct label builtin_name(const struct builtin_file *file)
{
	const struct label stem = builtin_stem(file);
	const size_t digits = strspn(stem.text, "0123456789");

	return format_label("%s", stem.text + (digits && stem.text[digits] == '-' ? digits + 1 : 0));
}

enum builtin_kind builtin_kind(const struct builtin_file *file)
{
	if (strncmp(file->path, "gpus/", strlen("gpus/")) == 0)
		return BUILTIN_GPU;
	return strncmp(file->path, "lessons/", strlen("lessons/")) == 0 ? BUILTIN_LESSON : BUILTIN_EXAMPLE;
}
