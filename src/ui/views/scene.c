/* The scene, its selection, and how its blocks and warps look. */
#include "warpstep/base/arith.h"
#include "warpstep/ui/views/parts.h"

static struct crowd crowd_of(const struct scenario *scenario)
{
	const struct gpu *gpu = &scenario->gpu;
	uint64_t blocks = 0, warps = 0;
	struct footprint least = {.warps = UINT32_MAX, .registers = UINT32_MAX, .shared = UINT32_MAX};

	for (uint32_t i = 0; i < scenario->kernel_count; i++) {
		const struct kernel *kernel = &scenario->kernels[i];
		struct occupancy occupancy = occupancy_of(gpu, kernel);
		uint64_t share = kernel->is_child ? UINT64_MAX : divide_up(dim3_volume(kernel->grid), gpu->sms);
		uint64_t fit = MIN(occupancy.blocks_per_sm, share);

		blocks += fit;
		warps += fit * occupancy.footprint.warps;
		least.warps = MIN(least.warps, occupancy.footprint.warps);
		least.registers = MIN(least.registers, occupancy.footprint.registers);
		least.shared = MIN(least.shared, occupancy.footprint.shared);
	}
	blocks = MIN(blocks, gpu->warps_per_sm / MAX(least.warps, 1));
	blocks = least.registers ? MIN(blocks, gpu->registers_per_sm / least.registers) : blocks;
	blocks = least.shared ? MIN(blocks, gpu->shared_per_sm / least.shared) : blocks;
	return (struct crowd){(int)CLAMP(blocks, 1, gpu->blocks_per_sm), (int)CLAMP(warps, 1, gpu->warps_per_sm)};
}

struct scene scene_of(enum view_id view, const struct view_context *context)
{
	const struct sim *sim = history_sim(context->history);
	const struct scenario *scenario = sim_scenario(sim);
	struct scene scene = {context, sim, scenario, &scenario->gpu, view_subject(view, context), crowd_of(scenario)};

	/* Uneven placement can give an SM more than its share. */
	for (uint32_t sm = 0; sm < scene.gpu->sms; sm++)
		for_each_bit(slot, sim_sm(sim, sm).block_slots & ~low_bits((uint64_t)scene.crowd.blocks))
			scene.crowd.blocks = (int)slot + 1;
	return scene;
}

struct selection scene_select(const struct scene *scene, enum selection_kind kind, uint32_t sm, uint32_t slot)
{
	struct selection selection = scene->selection;

	selection.kind = kind;
	selection.sm = sm;
	if (kind == SELECT_QUEUE) {
		selection.kernel = slot;
	} else if (kind == SELECT_SCHEDULER) {
		selection.scheduler = slot;
	} else if (kind == SELECT_BLOCK) {
		struct block_info block = sim_block(scene->sim, sm, slot);

		selection.block_slot = slot;
		selection.kernel = block.phase == BLOCK_ABSENT ? selection.kernel : block.kernel;
	} else if (kind == SELECT_WARP) {
		struct warp_info warp = sim_warp(scene->sim, sm, slot);

		selection.warp_slot = slot;
		selection.scheduler = slot % scene->gpu->schedulers;
		selection.block_slot = warp.phase == WARP_ABSENT ? selection.block_slot : warp.block_slot;
		selection.kernel = warp.phase == WARP_ABSENT ? selection.kernel : warp.kernel;
	}
	return selection;
}

bool scene_is_selected(const struct scene *scene, enum selection_kind kind, uint32_t sm, uint32_t slot)
{
	const struct selection *now = &scene->selection;
	const uint32_t slots[] = {
		[SELECT_SM] = slot,
		[SELECT_SCHEDULER] = now->scheduler,
		[SELECT_BLOCK] = now->block_slot,
		[SELECT_WARP] = now->warp_slot,
		[SELECT_QUEUE] = now->kernel,
	};

	return now->kind == kind && (kind == SELECT_QUEUE || now->sm == sm) && slots[kind] == slot;
}

void scene_mark(const struct scene *scene, struct pane pane, enum selection_kind kind, uint32_t sm, uint32_t slot)
{
	pane_mark(pane, (struct target){.kind = TARGET_SELECTION, .selection = scene_select(scene, kind, sm, slot)});
}

unsigned kernel_style(uint32_t kernel)
{
	return ROLE_BLOCK + kernel % BLOCK_COLOURS;
}

unsigned block_style(const struct scene *scene, uint32_t kernel, uint32_t slot)
{
	return kernel_style(scene->scenario->kernel_count > 1 ? kernel : slot);
}

uint32_t kernel_glyph(const struct scene *scene, uint32_t kernel)
{
	static const char tags[] = "123456789abcdefghijklmnopqrstuvwxyz";

	return scene->scenario->kernel_count == 1 ? L'■' : (uint32_t)tags[kernel % (sizeof(tags) - 1)];
}

unsigned state_style(enum warp_state state)
{
	static const enum role roles[WARP_STATE_COUNT] = {
		[WARP_SELECTED] = ROLE_ISSUED,
		[WARP_NOT_SELECTED] = ROLE_READY,
		[WARP_WAIT] = ROLE_MATH,
		[WARP_SHORT_SCOREBOARD] = ROLE_SHARED,
		[WARP_LONG_SCOREBOARD] = ROLE_MEMORY,
		[WARP_BARRIER] = ROLE_SYNC,
		[WARP_MATH_THROTTLE] = ROLE_THROTTLE,
		[WARP_MIO_THROTTLE] = ROLE_THROTTLE,
		[WARP_LG_THROTTLE] = ROLE_THROTTLE,
		[WARP_TEX_THROTTLE] = ROLE_THROTTLE,
		[WARP_BRANCH_RESOLVING] = ROLE_MATH,
		[WARP_MEMBAR] = ROLE_SYNC,
		[WARP_DRAIN] = ROLE_MEMORY,
		[WARP_SLEEPING] = ROLE_DIM,
	};

	return roles[state];
}

uint32_t state_glyph(enum warp_state state)
{
	return state == WARP_SELECTED ? L'▶' : (uint32_t)warp_state_names[state].glyph;
}

struct warp_look warp_look(enum warp_phase phase, enum warp_state state)
{
	static const struct warp_look others[] = {
		[WARP_ABSENT] = {L'·', ROLE_FAINT, "free"},
		[WARP_INACTIVE] = {'~', ROLE_DIM, "inactive"},
		[WARP_EXITED] = {'x', ROLE_DIM, "exited"},
	};

	if (phase != WARP_ACTIVE)
		return others[phase];
	return (struct warp_look){state_glyph(state), state_style(state), warp_state_names[state].word};
}

uint32_t warp_look_bit(enum warp_phase phase, enum warp_state state)
{
	if (phase == WARP_ABSENT)
		return 0;
	return (uint32_t)bit(phase == WARP_ACTIVE ? state : WARP_STATE_COUNT + phase);
}

void legend_add_warps(struct legend *legend, uint32_t looks)
{
	for_each_bit(index, looks | bit(WARP_SELECTED) | bit(WARP_NOT_SELECTED)) {
		struct warp_look look = index < WARP_STATE_COUNT
		                                ? warp_look(WARP_ACTIVE, (enum warp_state)index)
		                                : warp_look((enum warp_phase)(index - WARP_STATE_COUNT), WARP_SELECTED);

		legend_add(legend, look.glyph, look.style, look.word);
	}
}

uint32_t warp_looks_on(const struct scene *scene, uint32_t sm)
{
	uint32_t looks = 0;

	for (uint32_t slot = 0; slot < warp_slot_count(scene->gpu); slot++) {
		struct warp_info warp = sim_warp(scene->sim, sm, slot);

		looks |= warp_look_bit(warp.phase, warp.state);
	}
	return looks;
}

uint32_t warp_slot_count(const struct gpu *gpu)
{
	return MIN(gpu->schedulers * gpu_slots_per_scheduler(gpu), GPU_MAX_WARPS_PER_SM);
}

const struct instruction *instruction_at(const struct scene *scene, uint32_t kernel, uint32_t pc)
{
	const struct program *program = &scene->scenario->kernels[kernel].program;

	return pc < program->length ? &program->code[pc] : NULL;
}
