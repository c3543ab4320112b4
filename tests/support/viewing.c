#include "support/viewing.h"

#include <stdio.h>
#include <stdlib.h>

#include "support/golden.h"
#include "support/scenario.h"
#include "warpstep/base/alloc.h"
#include "warpstep/ui/writer.h"

struct view_context viewing_open(const char *name, uint64_t cycle)
{
	char path[128];

	snprintf(path, sizeof(path), "tests/views/scenarios/%s.yaml", name);
	return viewing_of(scenario_from_name(path), cycle);
}

struct view_context viewing_of(struct scenario scenario, uint64_t cycle)
{
	struct scenario *kept = alloc_zeroed(1, sizeof(*kept));

	*kept = scenario;

	struct view_context context = {.history = history_create(kept, HISTORY_BUDGET)};

	viewing_seek(&context, cycle);
	return context;
}

void viewing_seek(const struct view_context *context, uint64_t cycle)
{
	while (!history_seek(context->history, cycle, HISTORY_SLICE))
		continue;
}

void viewing_close(struct view_context *context)
{
	struct scenario *scenario = (struct scenario *)sim_scenario(history_sim(context->history));

	history_free(context->history);
	scenario_free(scenario);
	free(scenario);
}

struct canvas viewing_draw(const struct view_context *context, enum view_id view, int width, int height)
{
	struct canvas canvas = canvas_create(width, height);

	views[view].draw(context, canvas_pane(&canvas));
	return canvas;
}

struct text viewing_text(const struct view_context *context, enum view_id view, int width, int height)
{
	struct canvas canvas = viewing_draw(context, view, width, height);
	struct text text = {0};

	canvas_write_text(&canvas, &text);
	canvas_write_roles(&canvas, &text);
	canvas_free(&canvas);
	return text;
}
