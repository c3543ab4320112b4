#include "warpstep/cli/command.h"
#include "warpstep/report/gpu_report.h"

static enum exit_status describe(const struct arguments *arguments)
{
	struct text out = {0};

	if (arguments->operand_count) {
		struct diagnostic problem;
		struct preset preset;

		if (!preset_find(arguments->operands[0], (struct place){.file = "warpstep gpus"}, &preset, &problem))
			return cli_refuse(&problem);
		gpu_report_figures(&preset, &out);
		preset_free(&preset);
	} else {
		struct preset_list list = preset_list();

		gpu_report_table(&list, &out);
		preset_list_free(&list);
	}
	cli_print(&out);
	return EXIT_OK;
}

const struct command gpus_command = {
	.name = "gpus",
	.summary = "name the built-in GPUs, or give one's figures and their sources",
	.operands = OPERANDS_GPU,
	.run = describe,
};
