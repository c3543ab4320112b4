#include "warpstep/cli/start.h"

#include <string.h>

static bool go_where_asked(struct app *app, const struct arguments *arguments, struct diagnostic *problem)
{
	const char *view = argument_value(arguments, "--view");
	uint64_t cycle = SIM_NEVER, sm = SIM_NONE;

	if (!argument_number(arguments, "--cycle", 0, SCENARIO_MAX_CYCLE, &cycle, problem) ||
	    !argument_number(arguments, "--sm", 0, app_scenario(app)->gpu.sms - 1, &sm, problem))
		return false;
	if (cycle != SIM_NEVER || sm != SIM_NONE)
		app_settle(app); /* so that these win over a lesson's first step */
	for (enum view_id id = 0; view && id < VIEW_COUNT; id++)
		if (strcmp(views[id].name, view) == 0)
			app_show_view(app, id);
	if (sm != SIM_NONE)
		app_select(app, (struct selection){.sm = (uint32_t)sm});
	if (cycle != SIM_NEVER)
		app_go_to(app, cycle);
	return true;
}

static bool names_a_run(const struct arguments *arguments)
{
	return arguments->operand_count || arguments->overrides.count || argument_value(arguments, "--view") ||
	       argument_value(arguments, "--cycle") || argument_value(arguments, "--sm");
}

struct app *start_app(const struct arguments *arguments, struct app_options options, struct diagnostic *problem)
{
	const char *theme = argument_value(arguments, "--theme");
	struct source source;

	for (enum theme id = 0; theme && id < THEME_COUNT; id++)
		if (strcmp(theme_names[id], theme) == 0)
			options.theme = id;
	options.ascii |= argument_value(arguments, "--ascii") != NULL;

	struct app *app = app_create(options);

	if (!names_a_run(arguments))
		return app;
	if (cli_open_source(arguments, &source, problem) && app_open(app, source, arguments->overrides, problem) &&
	    go_where_asked(app, arguments, problem))
		return app;
	app_free(app);
	return NULL;
}
