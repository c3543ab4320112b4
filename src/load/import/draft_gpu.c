/* The GPU: the preset of its name or of its compute capability, corrected by what the report says of the device. */
#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include "warpstep/base/arith.h"
#include "warpstep/load/import/choose.h"
#include "warpstep/load/import/draft.h"
#include "warpstep/load/preset.h"

enum { L2_SLICE_BYTES = 32 }; /* a cycle: one sector */

static uint32_t capability(const struct gpu *gpu)
{
	return gpu->major * 10 + gpu->minor;
}

/* 0 when the files do not say. */
static uint32_t reported_capability(struct draft *draft)
{
	const struct reading *target = profile_launch_find(draft->launch, NCU_TARGET);
	uint32_t major = 0, minor = 0;

	if (draft_count(draft, NCU_MAJOR, &major) && draft_count(draft, NCU_MINOR, &minor))
		return MIN(major, 99) * 10 + MIN(minor, 9);
	return target ? capability_of(target->value) : 0;
}

/* Frees the preset, and returns a copy that needs no freeing. */
static struct preset without_sources(struct preset *preset)
{
	struct preset bare = *preset;

	memset(bare.sources, 0, sizeof bare.sources);
	preset_free(preset);
	return bare;
}

static bool find_quietly(const char *name, struct preset *preset)
{
	struct diagnostic ignored;

	if (!preset_find(name, (struct place){0}, preset, &ignored))
		return false;
	*preset = without_sources(preset);
	return true;
}

/* A chip newer than the presets starts from the nearest older one. */
static bool start_from_capability(struct draft *draft, uint32_t wanted, struct preset *preset)
{
	for (uint32_t tried = wanted; tried >= 10; tried--) {
		char id[16];

		snprintf(id, sizeof id, "sm_%u", tried);
		if (!find_quietly(id, preset))
			continue;
		draft_set(draft, SECTION_TOP, "gpu",
		          tried == wanted ? "read; what is not given below is assumed, from a typical chip" : "assumed",
		          "%s", id);
		if (tried != wanted) {
			draft_set(draft, SECTION_HARDWARE, "compute_capability", "read", "%u.%u", wanted / 10,
			          wanted % 10);
			draft_warn(draft, "compute capability %u.%u is unknown, so the rules of %s are assumed",
			           wanted / 10, wanted % 10, id);
		}
		return true;
	}
	return false;
}

/* Returns whether it is the report's own GPU, and not another that --gpu asks to try. */
static bool choose_preset(struct draft *draft, struct preset *preset)
{
	const struct override *flag = draft_flag(draft, "gpu");
	const struct reading *name = profile_launch_find(draft->launch, NCU_GPU_NAME);
	const uint32_t reported = reported_capability(draft);
	struct preset named = {0};
	const bool known =
		name && find_quietly(name->value, &named) && (!reported || capability(&named.gpu) == reported);

	if (flag) {
		draft->failed |=
			!preset_find(flag->value, (struct place){.file = flag->origin}, preset, draft->problem);
		if (!draft->failed)
			*preset = without_sources(preset);
		draft_set(draft, SECTION_TOP, "gpu", "", "%s", flag->value);
		return (!reported || capability(&preset->gpu) == reported) &&
		       (!name || (known && strcmp(named.id, preset->id) == 0));
	}
	if (known) {
		*preset = named;
		draft_set(draft, SECTION_TOP, "gpu", "read", "%s", preset->id);
	} else if (!start_from_capability(draft, reported, preset)) {
		draft_fail(draft, (struct place){.file = draft->file},
		           "nothing here names the GPU or its compute capability; add --gpu, as in --gpu a100 or --gpu "
		           "sm_86");
	} else if (name) {
		struct text printable = {0};

		append_printable(&printable, name->value);
		draft_set(draft, SECTION_HARDWARE, "name", "read", "%.60s", text_string(&printable));
		text_free(&printable);
	}
	return true;
}

/* Only those that differ from the preset are written, so that the preset stays easy to change. */
static void read_attributes(struct draft *draft)
{
	static const struct {
		enum ncu_metric metric;
		const char *key;
		size_t offset;
	} attributes[] = {
		{NCU_WARPS_PER_SM, "warps_per_sm", offsetof(struct gpu, warps_per_sm)},
		{NCU_BLOCKS_PER_SM, "blocks_per_sm", offsetof(struct gpu, blocks_per_sm)},
		{NCU_REGISTERS_PER_SM, "registers_per_sm", offsetof(struct gpu, registers_per_sm)},
		{NCU_REGISTERS_PER_BLOCK, "registers_per_block", offsetof(struct gpu, registers_per_block)},
		{NCU_SHARED_PER_SM, "shared_per_sm", offsetof(struct gpu, shared_per_sm)},
		{NCU_SHARED_OPT_IN, "shared_opt_in", offsetof(struct gpu, shared_opt_in)},
		{NCU_SHARED_RESERVED, "shared_reserved", offsetof(struct gpu, shared_reserved)},
		{NCU_L2_BYTES, "memory.l2_bytes", offsetof(struct gpu, memory.l2_bytes)},
	};

	for (size_t i = 0; i < ARRAY_LENGTH(attributes); i++) {
		uint32_t *field = (uint32_t *)((char *)&draft->gpu + attributes[i].offset), value = 0;

		if (draft_count(draft, attributes[i].metric, &value) && value && value != *field) {
			draft_set(draft, SECTION_HARDWARE, attributes[i].key, "read", "%u", value);
			*field = value;
		}
	}
}

/* Waves = blocks / (SMs x blocks per SM), printed to two decimals, which may leave the count open. */
void draft_sms_from_waves(struct draft *draft, uint32_t blocks_per_sm)
{
	const double waves = draft_value(draft, NCU_WAVES, 0), grid = draft_value(draft, NCU_GRID_SIZE, 0);

	if (waves < 0.01 || !blocks_per_sm || draft->other_gpu || profile_launch_find(draft->launch, NCU_SMS) ||
	    profile_launch_find(draft->launch, NCU_DEVICE_SMS))
		return;
	const double least = ceil(grid / blocks_per_sm / (waves + 0.005)),
		     most = floor(grid / blocks_per_sm / (waves - 0.005));
	const double even = least + fmod(least, 2); /* SMs come in pairs */

	if (least >= 1 && least <= most && most <= GPU_MAX_SMS && even + 2 > most)
		draft_set(draft, SECTION_HARDWARE, "sms", "derived from Waves Per SM", "%.0f", MIN(even, most));
}

static void read_sms(struct draft *draft, bool is_chip)
{
	uint32_t sms = draft->gpu.sms;
	const bool read = draft_count(draft, NCU_SMS, &sms) || draft_count(draft, NCU_DEVICE_SMS, &sms);

	if (sms != draft->gpu.sms || !is_chip)
		draft_set(draft, SECTION_HARDWARE, "sms", read ? "read" : "assumed; --gpu names your chip", "%u", sms);
	draft->gpu.sms = sms;
}

/* The profiler locks the clocks, usually below boost. DRAM moves a bus width of bits on both edges of its clock. */
static void read_clocks(struct draft *draft)
{
	const double sm_hz = draft_value(draft, NCU_SM_HZ, 1e3 * draft_value(draft, NCU_MAX_SM_KHZ, 0));
	const double dram_hz = draft_value(draft, NCU_DRAM_HZ, 1e3 * draft_value(draft, NCU_MAX_DRAM_KHZ, 0));
	const double bus_bits = draft_value(draft, NCU_BUS_BITS, 0), slices = draft_value(draft, NCU_L2_SLICES, 0);

	if (sm_hz < 1e6)
		return;
	draft_set(draft, SECTION_HARDWARE, "clock_mhz", "read: the clock while it was profiled", "%.0f", sm_hz / 1e6);
	if (dram_hz * bus_bits > 0)
		draft_set(draft, SECTION_HARDWARE, "bandwidth", "derived from the DRAM clock and the bus width",
		          "%.1f GB/s", 2 * dram_hz * bus_bits / 8 / 1e9);
	if (slices > 0)
		draft_set(draft, SECTION_HARDWARE, "memory.l2_bytes_per_cycle",
		          "derived: a sector a cycle from each slice", "%.0f",
		          slices * L2_SLICE_BYTES * draft_value(draft, NCU_L2_HZ, sm_hz) / sm_hz);
}

void draft_gpu(struct draft *draft)
{
	struct preset preset = {0};
	const bool own = choose_preset(draft, &preset);

	draft->gpu = preset.gpu;
	if (draft->failed)
		return;
	if (!own) {
		draft->other_gpu = true;
		if (!draft->compiled)
			draft_warn(draft,
			           "--gpu is not the GPU that was profiled; the measured figures are still that one's");
		return;
	}
	read_attributes(draft);
	read_sms(draft, preset.kind == PRESET_CHIP);
	read_clocks(draft);
}
