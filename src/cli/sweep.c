#include "warpstep/report/sweep.h"

#include <string.h>

#include "warpstep/base/word.h"
#include "warpstep/cli/command.h"
#include "warpstep/cli/watch.h"
#include "warpstep/load/value.h"
#include "warpstep/report/run.h"

static bool read_plan(const struct arguments *arguments, struct sweep *sweep, struct diagnostic *problem)
{
	const struct place place = {.file = "--vary"};

	if (argument_value(arguments, "--json") && argument_value(arguments, "--csv"))
		return diagnose(problem, (struct place){.file = "--csv"}, "cannot go with --json; choose one");
	for (const struct given_flag *flag = arguments->flags; flag < arguments->flags + arguments->flag_count;
	     flag++) {
		if (strcmp(flag->name, place.file) != 0)
			continue;
		if (sweep->axis_count == SWEEP_MAX_AXES)
			return diagnose(problem, place, "at most two keys can vary");
		if (!axis_parse(flag->value, sweep->base->gpu.clock_mhz, &sweep->axes[sweep->axis_count++], problem))
			return false;
	}
	if (!sweep->axis_count)
		return diagnose(problem, place, "is needed, as in --vary block=32..1024:32");
	if (sweep->axis_count > 1 && word_equals(sweep->axes[0].key, sweep->axes[1].key))
		return diagnose(problem, place, "%s is varied twice; list all its values in one, as in 32,64..256:64",
		                sweep->axes[0].key);
	return argument_number(arguments, "--max-cycles", 0, SCENARIO_MAX_CYCLE, &sweep->max_cycles, problem);
}

static enum exit_status run_and_report(const struct arguments *arguments, struct sweep *sweep)
{
	struct diagnostic problem;
	struct watch watch;
	struct text report = {0};

	if (!read_plan(arguments, sweep, &problem))
		return cli_refuse(&problem);
	const enum sweep_outcome outcome = sweep_run(sweep, watch_begin(&watch, "Sweeping"), &problem);

	watch_end(&watch);
	if (outcome != SWEEP_COMPLETE)
		return outcome == SWEEP_REFUSED ? cli_refuse(&problem) : EXIT_FAILED;
	if (argument_value(arguments, "--json"))
		sweep_json(sweep, &report);
	else if (argument_value(arguments, "--csv"))
		sweep_csv(sweep, &report);
	else
		sweep_text(sweep, cli_unicode(), &report);
	cli_print(&report);
	return EXIT_OK;
}

static enum exit_status vary(const struct arguments *arguments)
{
	struct source source;
	struct scenario base;
	struct diagnostic problem;
	struct sweep sweep = {
		.source = &source,
		.overrides = arguments->overrides,
		.base = &base,
		.max_cycles = RUN_DEFAULT_MAX_CYCLES,
		.keep_threads = argument_value(arguments, "--keep-threads"),
	};

	if (!cli_open_source(arguments, &source, &problem))
		return cli_refuse(&problem);
	const bool loaded = load_scenario(&source, arguments->overrides, &base, &problem);
	const enum exit_status status = loaded ? run_and_report(arguments, &sweep) : cli_refuse(&problem);

	sweep_free(&sweep);
	scenario_free(&base);
	source_free(&source);
	watch_die_if_interrupted();
	return status;
}

static const struct flag flags[] = {
	{"--vary", "KEY=VALUES",
         "a key as for --set, with a list, a range or both: 64,128 or 32..1024:32 or 1K..64K:x2; once or twice", NULL},
	{"--keep-threads", NULL, "resize the grid with the block, so that the number of threads stays the same", NULL},
	{"--json", NULL, "print JSON", NULL},
	{"--csv", NULL, "print CSV", NULL},
	{"--max-cycles", "N", "stop each run at this cycle (default: ten billion)", NULL},
	{0},
};

const struct command sweep_command = {
	.name = "sweep",
	.summary = "vary one or two keys, and plot occupancy beside time",
	.details = "The points run on all cores. One that fails is a row of the result, and the status is still 0.",
	.operands = OPERANDS_SCENARIO,
	.scenario_flags = true,
	.flags = flags,
	.run = vary,
};
