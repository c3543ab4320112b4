#include "warpstep/ui/app/edit_panel.h"

#include <string.h>

#include "warpstep/base/arith.h"
#include "warpstep/model/launch_error.h"
#include "warpstep/report/metrics.h"
#include "warpstep/ui/app/caption.h"
#include "warpstep/ui/app/chrome.h"
#include "warpstep/ui/app/parameters.h"
#include "warpstep/ui/app/state.h"

enum { ROWS = 3, COLUMNS = PARAMETER_COUNT / ROWS };

/* Of each column: its labels, and its values with the arrows around them. */
static const int label_widths[COLUMNS] = {9, 8, 7, 6}, value_widths[COLUMNS] = {8, 11, 14, 14};

static uint32_t chosen_kernel(const struct app *app)
{
	return app->context.selection.kernel;
}

static struct label key_of(const struct app *app, enum parameter parameter)
{
	const struct parameter_name *name = &parameter_names[parameter];

	if (name->of_kernel && app->take->scenario.kernel_count > 1)
		return format_label("kernels.%u.%s", chosen_kernel(app), name->key);
	return format_label("%s", name->key);
}

/* A challenge names what may be changed. The rest still can be, but is drawn faint and will not count. */
static bool is_allowed(const struct app *app, enum parameter parameter)
{
	return !(player_scopes(app) & SCOPE_CHALLENGE) ||
	       step_allows(player_step(&app->player), key_of(app, parameter).text);
}

static bool apply(struct app *app, const char *value)
{
	enum parameter parameter = app->what_if.parameter;

	return what_if_change(app,
	                      (struct override){key_of(app, parameter).text, value, parameter_names[parameter].label});
}

static void draw_parameter(const struct app *app, enum parameter parameter, struct pane cell, int label_width)
{
	struct label value = parameter_value(parameter, app->take, chosen_kernel(app));
	bool chosen = parameter == app->what_if.parameter;

	chrome_mark(cell, CLICK_PARAMETER, parameter);
	pane_text(pane_take_left(&cell, label_width), 0, 0, chosen ? ROLE_ACCENT | STYLE_BOLD : ROLE_DIM,
	          parameter_names[parameter].label);
	struct pane less = pane_take_left(&cell, 1);

	if (chosen && app->prompt) {
		typing_draw(app, cell, "");
		return;
	}
	int end = pane_text(pane_part(cell, 0, 0, cell.width - 1, 1), 0, 0,
	                    chosen                       ? ROLE_SELECTED | STYLE_BOLD
	                    : is_allowed(app, parameter) ? ROLE_TEXT
	                                                 : ROLE_FAINT,
	                    value.text);

	if (chosen) {
		pane_put(less, 0, 0, ROLE_ACCENT, L'◀');
		pane_put(cell, end, 0, ROLE_ACCENT, L'▶');
		chrome_mark_key(less, INPUT_LEFT);
		chrome_mark_key(pane_part(cell, end, 0, 1, 1), INPUT_RIGHT);
	}
}

static void draw_parameters(const struct app *app, struct pane pane)
{
	int chosen_column = (int)app->what_if.parameter / ROWS, first = 0, spare = pane.width;

	for (int column = 0; column < COLUMNS; column++) {
		spare -= label_widths[column] + value_widths[column];
		if (spare < 0 && column <= chosen_column)
			first = chosen_column;
	}
	for (int column = first; column < COLUMNS; column++) {
		int width = label_widths[column] + value_widths[column] + CLAMP(spare / COLUMNS, 0, 10);
		struct pane cells = pane_take_left(&pane, width);

		for (int row = 0; row < ROWS; row++)
			draw_parameter(app, (enum parameter)(column * ROWS + row), pane_row(cells, row),
			               label_widths[column]);
	}
}

/* What the present values lead to, in one line. */
static void draw_result(const struct app *app, struct pane row)
{
	const struct scenario *scenario = &app->take->scenario;
	struct occupancy occupancy = occupancy_of(&scenario->gpu, &scenario->kernels[chosen_kernel(app)]);
	const struct sim *outcome = take_outcome(app->take);
	struct text line = {0};

	if (occupancy.fault != FAULT_NONE) {
		launch_error_headline(occupancy.fault, &line);
	} else {
		text_append(&line, "%s per SM, %s occupancy", format_plural(occupancy.blocks_per_sm, "block").text,
		            format_percent(occupancy.percent).text);
	}
	if (outcome && sim_status(outcome) == SIM_FINISHED) {
		struct metrics metrics = metrics_of(scenario, chosen_kernel(app), outcome);

		text_append(&line, ". %s: %s cycles, issuing on %s.",
		            scenario->gpu.overhead.launch ? "With launch" : "Whole run",
		            metric_format(METRIC_CYCLES, metrics.values[METRIC_CYCLES]).text,
		            metric_format(METRIC_ISSUE_ACTIVE, metrics.values[METRIC_ISSUE_ACTIVE]).text);
	} else if (outcome && sim_status(outcome) == SIM_DEADLOCK) {
		text_append(&line, ". The run ends in deadlock.");
	}
	pane_text(row, 0, 0, (occupancy.fault == FAULT_NONE ? ROLE_GOOD : ROLE_ERROR) | STYLE_BOLD, line.bytes);
	text_free(&line);
}

static void draw(struct app *app, struct pane *pane)
{
	const struct scenario *scenario = &app->take->scenario;
	struct text title = {0};

	text_append(&title, "What if");
	if (scenario->kernel_count > 1)
		text_append(&title, ": %.24s (Tab: next kernel)", scenario->kernels[chosen_kernel(app)].name);
	int verdict_rows = caption_draw_verdict(app, pane_part(*pane, 0, 0, pane->width - 2, 0), 0);
	struct pane dock = chrome_dock(app, pane, title.bytes, ROWS + 1 + verdict_rows);

	draw_parameters(app, pane_take_top(&dock, ROWS));
	if (app->prompt)
		pane_text(dock, 0, 0, ROLE_DIM, parameter_names[app->what_if.parameter].hint);
	else
		draw_result(app, dock);
	caption_draw_verdict(app, dock, 1);
	text_free(&title);
}

/* The same panel, while a value is being typed in it. */
static const struct layer typing = {.scope = SCOPE_TYPING, .modal = true, .takes_text = true, .draw = draw};

static void start_typing(struct app *app)
{
	app->text_prompt = (struct text_prompt){.accept = apply};
	app->prompt = &typing;
}

const struct layer edit_panel = {
	.scope = SCOPE_EDIT, .modal = true, .takes_text = true, .draw = draw, .typed = start_typing};

void edit_panel_open(struct app *app)
{
	app->panel = &edit_panel;
	for (int tries = 0; tries < PARAMETER_COUNT && !is_allowed(app, app->what_if.parameter); tries++)
		app->what_if.parameter = (app->what_if.parameter + 1) % PARAMETER_COUNT;
	app->what_if.visit_has_changes = app->what_if.same_parameter = false;
}

void edit_panel_choose(struct app *app, int parameter)
{
	prompt_cancel(app);
	app->what_if.parameter = (uint32_t)(parameter + PARAMETER_COUNT) % PARAMETER_COUNT;
	app->what_if.same_parameter = false;
}

void edit_panel_choose_kernel(struct app *app, int direction)
{
	int count = (int)app->take->scenario.kernel_count;

	app->context.selection.kernel = (uint32_t)(((int)chosen_kernel(app) + direction + count) % count);
	app->what_if.same_parameter = false;
}

void edit_panel_nudge(struct app *app, int direction)
{
	enum parameter parameter = app->what_if.parameter;
	struct label now = parameter_value(parameter, app->take, chosen_kernel(app));
	struct label next = parameter_step(parameter, app->take, chosen_kernel(app), direction, &app->presets);

	if (strcmp(now.text, next.text) == 0)
		app_say(app, ROLE_WARNING, "The arrows go no %s. Type a value to go beyond.",
		        direction > 0 ? "higher" : "lower");
	else
		apply(app, next.text);
}
