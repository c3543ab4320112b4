#include "support/scenario.h"

#include "support/test.h"
#include "warpstep/load/load.h"

static struct scenario load_and_free(struct source source)
{
	struct scenario scenario;
	struct diagnostic problem;

	if (!load_scenario(&source, (struct overrides){0}, &scenario, &problem))
		fail_msg("%s\nin:\n%s", problem.text, text_string(&source.text));
	source_free(&source);
	return scenario;
}

struct scenario scenario_from_yaml(const char *yaml)
{
	return load_and_free(source_from_string("test.yaml", yaml));
}

struct scenario scenario_from_format(const char *format, ...)
{
	struct source source = source_from_string("test.yaml", "");
	va_list arguments;

	va_start(arguments, format);
	text_append_list(&source.text, format, arguments);
	va_end(arguments);
	return load_and_free(source);
}

struct scenario scenario_from_name(const char *name)
{
	struct source source;
	struct diagnostic problem;

	if (!source_open(name, &source, &problem))
		fail_msg("%s", problem.text);
	return load_and_free(source);
}
