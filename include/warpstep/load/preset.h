/* The built-in GPUs: data under scenarios/gpus/, where a chip builds on its compute capability and generation. */
#ifndef WARPSTEP_LOAD_PRESET_H
#define WARPSTEP_LOAD_PRESET_H

#include <stdbool.h>
#include <stddef.h>

#include "warpstep/base/diagnostic.h"
#include "warpstep/load/gpu_fields.h"
#include "warpstep/model/gpu.h"

enum preset_kind { PRESET_TOY, PRESET_CHIP, PRESET_CAPABILITY };

struct preset {
	char id[32]; /* "rtx3080", "sm_86" */
	enum preset_kind kind;
	struct gpu gpu;
	/* Where each of gpu_fields comes from; starts with "assumed" when nothing was consulted. May be NULL. */
	char *sources[GPU_FIELD_COUNT];
};

struct preset_list {
	struct preset *items;
	size_t count;
};

/*
 * Finds "rtx4090", "NVIDIA GeForce RTX 4090", "sm_89" or "8.9", and never a chip of a merely similar name.
 * An unknown name is reported at `place`, with the nearest known one.
 */
bool preset_find(const char *name, struct place place, struct preset *preset, struct diagnostic *problem);
void preset_free(struct preset *preset);

/* Every preset, by kind and then by compute capability. */
struct preset_list preset_list(void);
void preset_list_free(struct preset_list *list);

#endif
