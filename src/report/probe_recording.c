#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "warpstep/base/alloc.h"
#include "warpstep/load/preset.h"
#include "warpstep/report/json.h"
#include "warpstep/report/probe.h"

struct recording_reader {
	struct place place;
	struct diagnostic *problem;
	bool failed;
};

static uint64_t read_number(struct recording_reader *reader, const json_t *object, const char *key, uint64_t least,
                            uint64_t most)
{
	const json_t *value = json_object_get(object, key);
	const json_int_t number = json_is_integer(value) ? json_integer_value(value) : -1;

	if (number >= 0 && (uint64_t)number >= least && (uint64_t)number <= most)
		return (uint64_t)number;
	if (!reader->failed)
		diagnose(reader->problem, reader->place, "\"%s\" must be a whole number from %s to %s", key,
		         format_count(least).text, format_count(most).text);
	reader->failed = true;
	return least;
}

static void read_blocks(struct recording_reader *reader, const json_t *list, struct recording *recording)
{
	const uint64_t latest = INT64_MAX;

	recording->block_count = (uint32_t)json_array_size(list);
	recording->blocks = alloc_zeroed(recording->block_count, sizeof *recording->blocks);
	for (uint32_t i = 0; i < recording->block_count; i++) {
		const json_t *object = json_array_get(list, i);
		struct recorded_block *block = &recording->blocks[i];

		/* SM ids need not be consecutive, so one may exceed the count. */
		block->sm = (uint32_t)read_number(reader, object, "sm", 0, GPU_MAX_SMS - 1);
		block->start_ns = read_number(reader, object, "start_ns", 0, latest);
		block->end_ns = read_number(reader, object, "end_ns", block->start_ns, latest);
		block->start_clock = read_number(reader, object, "start_clock", 0, latest);
		block->end_clock = read_number(reader, object, "end_clock", block->start_clock, latest);
	}
}

static bool read_recording(struct recording_reader *reader, const json_t *root, struct recording *recording)
{
	const json_t *blocks = json_object_get(root, "blocks");
	const char *gpu = json_string_value(json_object_get(root, "gpu"));

	if (json_integer_value(json_object_get(root, "probe")) != 1 || !gpu)
		return diagnose(reader->problem, reader->place, "this is not what `probe record` prints");
	if (json_array_size(blocks) == 0 || json_array_size(blocks) > RECORDING_MAX_BLOCKS)
		return diagnose(reader->problem, reader->place, "\"blocks\" must list from 1 to %s",
		                format_count(RECORDING_MAX_BLOCKS).text);
	snprintf(recording->gpu, sizeof recording->gpu, "%.*s", (int)strcspn(gpu, "\n"), gpu);
	text_disarm(recording->gpu);
	recording->major = (uint32_t)read_number(reader, root, "major", 1, 99);
	recording->minor = (uint32_t)read_number(reader, root, "minor", 0, 9);
	recording->sms = (uint32_t)read_number(reader, root, "sms", 1, GPU_MAX_SMS);
	recording->threads = (uint32_t)read_number(reader, root, "threads", 1, 1024);
	recording->registers = (uint32_t)read_number(reader, root, "registers", 0, 255);
	recording->shared = (uint32_t)read_number(reader, root, "shared", 0, 1 << 24);
	recording->spin = (uint32_t)read_number(reader, root, "spin", 1, 1000000000);
	read_blocks(reader, blocks, recording);
	if (reader->failed)
		free(recording->blocks);
	return !reader->failed;
}

bool recording_parse(const char *name, const struct text *json, struct recording *recording, struct diagnostic *problem)
{
	const size_t mark = (size_t)(text_after_mark(text_string(json)) - text_string(json));
	struct recording_reader reader = {.place.file = name, .problem = problem};
	json_error_t error;
	json_t *root = json_loadb(text_string(json) + mark, json->length - mark, JSON_REJECT_DUPLICATES, &error);

	if (!root)
		return diagnose(problem,
		                (struct place){name, (uint32_t)MAX(error.line, 0), (uint32_t)MAX(error.column, 0)},
		                "%s; a recording is the UTF-8 JSON that `probe record` prints", error.text);
	const bool read = read_recording(&reader, root, recording);

	json_decref(root);
	return read;
}

void recording_scenario(const struct recording *recording, struct text *yaml)
{
	struct preset preset;
	struct diagnostic unknown;

	if (preset_find(recording->gpu, (struct place){0}, &preset, &unknown)) {
		text_append(yaml, "gpu: %s\n", preset.id);
		preset_free(&preset);
	} else {
		text_append(yaml, "gpu: %u.%u\n", recording->major, recording->minor);
	}
	text_append(yaml, "hardware: {sms: %u}\n", recording->sms);
	text_append(
		yaml, "kernels: [{name: probe, grid: %u, block: %u, registers: %u, shared: %u, program: sleep %u}]\n",
		recording->block_count, recording->threads, recording->registers, recording->shared, recording->spin);
}
