#include <stdio.h>

#include "support/scenario.h"
#include "support/test.h"
#include "warpstep/base/arith.h"
#include "warpstep/load/builtin.h"
#include "warpstep/load/load.h"
#include "warpstep/load/preset.h"

static struct preset find(const char *name)
{
	struct preset preset;
	struct diagnostic problem;

	if (!preset_find(name, (struct place){0}, &preset, &problem))
		fail_msg("%s", problem.text);
	return preset;
}

TEST(every_file_loads_and_gives_every_figure_a_source)
{
	struct preset_list list = preset_list();
	size_t files = 0;

	for (const struct builtin_file *file = builtin_files; file->path; file++) {
		if (builtin_kind(file) != BUILTIN_GPU || strstr(file->path, "generations/"))
			continue;
		struct preset preset = find(builtin_stem(file).text);

		for (size_t i = 0; i < GPU_FIELD_COUNT; i++)
			if (!preset.sources[i] && gpu_fields[i].type != FIELD_NAME &&
			    gpu_fields[i].type != FIELD_THREADS)
				fail_msg("%s lacks %s", preset.id, gpu_fields[i].key);
		preset_free(&preset);
		files++;
	}
	assert_int_equal(list.count, files);
	assert_string_equal(list.items[0].id, "toy");
	preset_list_free(&list);
}

/* This also shows that each preset passes the checks on overrides, and that the table reaches all of struct gpu. */
TEST(writing_a_presets_figures_over_another_gives_the_same_gpu)
{
	struct preset_list list = preset_list();

	for (const struct preset *preset = list.items; preset < list.items + list.count; preset++) {
		struct text hardware = {0};

		for (const struct gpu_field *field = gpu_fields; field < gpu_fields + GPU_FIELD_COUNT; field++) {
			text_append(&hardware, "  %s: ", field->key);
			gpu_field_write(field, &preset->gpu, &hardware);
			text_append(&hardware, "\n");
		}
		struct scenario written = scenario_from_format("gpu: toy\nhardware:\n%skernels: [{}]", hardware.bytes);
		struct scenario named = scenario_from_format("gpu: %s\nkernels: [{}]", preset->id);

		assert_memory_equal(&written.gpu, &preset->gpu, sizeof written.gpu);
		assert_memory_equal(&named.gpu, &preset->gpu, sizeof named.gpu);
		scenario_free(&written);
		scenario_free(&named);
		text_free(&hardware);
	}
	preset_list_free(&list);
}

TEST(every_compute_capability_is_there)
{
	static const uint32_t versions[] = {10, 11, 12, 13, 20, 21, 30, 32, 35, 37, 50,  52,  53,  60,  61,
	                                    62, 70, 72, 75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121};

	for (size_t i = 0; i < ARRAY_LENGTH(versions); i++) {
		char name[16];

		snprintf(name, sizeof name, "%u.%u", versions[i] / 10, versions[i] % 10);
		struct preset preset = find(name);

		assert_int_equal(preset.gpu.major * 10 + preset.gpu.minor, versions[i]);
		assert_int_equal(preset.kind, PRESET_CAPABILITY);
		preset_free(&preset);
	}
}

TEST(names_ignore_case_punctuation_and_vendor_words)
{
	static const struct {
		const char *typed, *id;
		uint32_t sms;
	} names[] = {
		{"NVIDIA GeForce RTX 4090", "rtx4090", 128},
		{"Tesla T4", "t4", 40},
		{"NVIDIA A100-SXM4-40GB", "a100-40gb", 108},
		{"NVIDIA A100-SXM4-80GB", "a100", 108},
		{"NVIDIA H100 PCIe", "h100-pcie", 114},
		{"NVIDIA H100 80GB HBM3", "h100", 132},
		{"Tesla V100-SXM2-16GB", "v100-sxm2", 80},
		{"Jetson TX2", "tx2", 2},
		{"RTX-2080 Ti", "rtx2080ti", 68},
		{"SM_86", "sm_86", 68},
		{"sm_90a", "sm_90", 132},
		{"compute_120", "sm_120", 170},
		{"cc 7.0", "sm_70", 80},
		{"10.0", "sm_100", 148},
		{"1.0", "sm_10", 16},
		{"9", "sm_90", 132},
	};

	for (size_t i = 0; i < ARRAY_LENGTH(names); i++) {
		struct preset preset = find(names[i].typed);

		assert_string_equal(preset.id, names[i].id);
		assert_int_equal(preset.gpu.sms, names[i].sms);
		preset_free(&preset);
	}
}

TEST(a_similar_name_is_suggested_and_never_taken)
{
	static const char *const others[] = {"RTX 3080 Ti", "RTX 4090 Laptop GPU", "GH200", "10", "1.20", "8.5", "",
	                                     "volta"};
	struct diagnostic problem;
	struct preset preset;

	for (size_t i = 0; i < ARRAY_LENGTH(others); i++)
		assert_false(preset_find(others[i], (struct place){0}, &preset, &problem));
	assert_false(preset_find("rtx3008", (struct place){0}, &preset, &problem));
	assert_contains(problem.text, "did you mean 'rtx3080'?");
}

TEST(the_manual_lists_every_hardware_key)
{
	struct text manual = test_read_file("docs/scenarios.md");

	for (const struct gpu_field *field = gpu_fields; field < gpu_fields + GPU_FIELD_COUNT; field++) {
		char row[64];

		snprintf(row, sizeof row, "\n| `%s` |", field->key);
		if (!strstr(manual.bytes, row))
			fail_msg("docs/scenarios.md has no row for %s", field->key);
	}
	text_free(&manual);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_file_loads_and_gives_every_figure_a_source),
		cmocka_unit_test(writing_a_presets_figures_over_another_gives_the_same_gpu),
		cmocka_unit_test(every_compute_capability_is_there),
		cmocka_unit_test(names_ignore_case_punctuation_and_vendor_words),
		cmocka_unit_test(a_similar_name_is_suggested_and_never_taken),
		cmocka_unit_test(the_manual_lists_every_hardware_key),
	};

	return cmocka_run_group_tests_name("presets", tests, NULL, NULL);
}
