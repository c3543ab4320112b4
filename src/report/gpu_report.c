#include "warpstep/report/gpu_report.h"

#include <string.h>

#include "warpstep/base/format.h"
#include "warpstep/report/prose.h"

static void write_row(const struct preset *preset, struct text *out)
{
	const struct gpu *gpu = &preset->gpu;
	struct text capability = {0};

	if (gpu->major)
		text_append(&capability, "%u.%u", gpu->major, gpu->minor);
	text_append(out, "  %-13s %-21s %4s %4u %5u %6u %9s %9s\n", preset->id,
	            preset->kind == PRESET_CAPABILITY ? "" : gpu->name, gpu->major ? capability.bytes : "-", gpu->sms,
	            gpu->warps_per_sm, gpu->blocks_per_sm, format_count(gpu->registers_per_sm).text,
	            format_bytes(gpu->shared_per_sm).text);
	text_free(&capability);
}

void gpu_report_table(const struct preset_list *list, struct text *out)
{
	static const char *const headings[] = {
		[PRESET_TOY] = "For teaching",
		[PRESET_CHIP] = "Chips",
		[PRESET_CAPABILITY] = "Compute capabilities",
	};

	text_append(out, "%48s%s\n", "", "------------ per SM -----------");
	for (size_t i = 0; i < list->count; i++) {
		if (i == 0 || list->items[i].kind != list->items[i - 1].kind)
			text_append(out, "%s%-37s %4s %4s %5s %6s %9s %9s\n", i ? "\n" : "",
			            headings[list->items[i].kind], "CC", "SMs", "Warps", "Blocks", "Registers",
			            "Shared");
		write_row(&list->items[i], out);
	}
	text_append(out, "\nA compute capability has a typical chip's SM count and timing.\n"
	                 "`warpstep gpus NAME` gives every figure of one, with its source.\n");
}

void gpu_report_figures(const struct preset *preset, struct text *out)
{
	const char *notes[GPU_FIELD_COUNT];
	size_t note_count = 0;

	text_append(out, "%s (%s). Each key can be changed under `hardware:`.\n\n", preset->gpu.name, preset->id);
	for (size_t field = 0; field < GPU_FIELD_COUNT; field++) {
		const char *source = preset->sources[field];
		size_t note = 0;

		text_append(out, "  %s", gpu_fields[field].key);
		prose_tab(out, 31);
		gpu_field_write(&gpu_fields[field], &preset->gpu, out);
		if (source) {
			while (note < note_count && strcmp(notes[note], source) != 0)
				note++;
			if (note == note_count)
				notes[note_count++] = source;
			prose_tab(out, 56);
			text_append(out, "[%zu]%s", note + 1,
			            strncmp(source, "assumed", strlen("assumed")) == 0 ? " assumed" : "");
		}
		text_append(out, "\n");
	}
	text_append(out, "%s", note_count ? "\nSources\n" : "");
	for (size_t note = 0; note < note_count; note++) {
		text_append(out, "  [%zu]", note + 1);
		prose_wrap(out, 7, notes[note]);
	}
}
