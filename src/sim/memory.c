#include "warpstep/sim/memory.h"

#include "warpstep/base/hash.h"
#include "warpstep/sim/dram.h"
#include "warpstep/sim/flow.h"

/* The load/store unit moves one 128-byte wavefront a cycle; each replay adds two to the latency (Jia et al. 2019). */
enum { WAVEFRONT_BYTES = 128, REPLAY_LATENCY = 2 };

/* What an access meets on its way, in cycles from its issue. */
struct journey {
	uint64_t accepted; /* until it can leave its scheduler's queue */
	uint64_t queued;   /* the longest wait further on */
	uint64_t latency;
	enum memory_level level;
};

/* A mean in hundredths as a whole number, rounded up or down at random. */
static uint32_t draw_hundredths(uint32_t hundredths, uint64_t random)
{
	return hundredths / 100 + ((uint32_t)(random & 0xffff) * 100 >> 16 < hundredths % 100);
}

static bool draw_hit(uint32_t rate, uint64_t random)
{
	return (uint32_t)(random & 0xffff) * RATE_ONE >> 16 < rate;
}

static uint32_t bytes_moved(struct seat seat, const struct instruction *instruction)
{
	uint32_t lanes = seat.warp->lanes == UINT32_MAX ? WARP_LANES : count_bits(seat.warp->lanes);

	return (instruction->lanes ? MIN(instruction->lanes, lanes) : lanes) * instruction->access.bytes;
}

static uint64_t book_unit(struct sim *sim, struct seat seat, uint32_t wavefronts)
{
	uint32_t cycles = MAX(sim->plan->gpu.memory.unit_interval, wavefronts > 1 ? wavefronts : 0);

	return book(&sim->sms[seat.scheduler->sm].unit_free, to_fine(cycles), sim->gpu->cycle);
}

static struct journey shared_journey(struct sim *sim, struct seat seat, const struct step *step)
{
	const struct access *access = &step->source->access;
	uint32_t ways_x100 = MAX(access->wavefronts_x100 ? access->wavefronts_x100 : access->ways_x100, 100);
	uint32_t ways = ways_x100 % 100 ? draw_hundredths(ways_x100, flow_random(sim, seat)) : ways_x100 / 100;
	uint32_t wavefronts =
		access->wavefronts_x100
			? ways
			: ways * (uint32_t)MAX(divide_up(bytes_moved(seat, step->source), WAVEFRONT_BYTES), 1);

	return (struct journey){
		.accepted = book_unit(sim, seat, wavefronts),
		.latency = step->latency + (wavefronts - 1) * REPLAY_LATENCY,
		.level = step->op == OP_SHUFFLE ? LEVEL_NONE : LEVEL_SHARED,
	};
}

static uint32_t channel_of(const struct sim *sim, struct seat seat, uint32_t stride)
{
	const struct gpu_memory *memory = &sim->plan->gpu.memory;
	const struct block *block = block_of(sim, seat);
	uint64_t warp = block->index * footprint_of(sim, block->kernel)->warps + seat.warp->index;

	return stride ? (uint32_t)(warp * stride / memory->channel_bytes % memory->dram_channels) : SIM_NONE;
}

/* Follows an access that missed L1. */
static void travel_on(struct sim *sim, struct seat seat, uint32_t sectors, uint64_t random, struct journey *journey)
{
	const struct plan *plan = sim->plan;
	const struct step *step = step_of(sim, seat.warp);
	const struct access *access = &step->source->access;
	struct sm *sm = &sim->sms[seat.scheduler->sm];
	bool write = step->op != OP_LOAD_GLOBAL, contended = step->op == OP_ATOMIC_GLOBAL && access->ways_x100;
	uint64_t now = sim->gpu->cycle, further = 0;
	uint64_t link = book(write ? &sm->link_out_free : &sm->link_in_free, sectors * plan->link_sector, now);
	uint64_t l2 = book(&sim->gpu->l2_free, sectors * plan->l2_sector, now);

	sim->gpu->l2_bytes += sectors * SECTOR_BYTES;
	journey->level = LEVEL_L2;
	journey->latency = plan->gpu.latency.l2;
	if (contended) {
		further = book(&sim->gpu->atomic_free,
		               to_fine(plan->gpu.memory.atomic_interval) * access->ways_x100 / 100, now);
	} else if (!draw_hit(access->l2_hit, random >> 32)) {
		sectors = access->overfetch
		                  ? draw_hundredths(sectors * (RATE_ONE + access->overfetch) / 100, random >> 48)
		                  : sectors;
		further = dram_transfer(sim,
		                        (struct dram_request){sectors, write, channel_of(sim, seat, access->stride)});
		journey->level = LEVEL_DRAM;
		journey->latency = dram_latency(sim, hash_mix(random, 0));
	}
	journey->queued = MAX(MAX(link, l2), further);
	if (journey->queued > journey->accepted + plan->gpu.memory.backlog)
		journey->accepted = journey->queued - plan->gpu.memory.backlog;
}

static struct journey global_journey(struct sim *sim, struct seat seat, const struct step *step)
{
	const struct access *access = &step->source->access;
	uint64_t random = flow_random(sim, seat);
	uint32_t sectors = access->sectors_x100 ? draw_hundredths(access->sectors_x100, random)
	                                        : (uint32_t)divide_up(bytes_moved(seat, step->source), SECTOR_BYTES);
	uint32_t wavefronts = (uint32_t)MAX(divide_up(sectors * SECTOR_BYTES, WAVEFRONT_BYTES), 1);

	if (access->wavefronts_x100)
		wavefronts = MAX(wavefronts, draw_hundredths(access->wavefronts_x100, random));
	struct journey journey = {
		.accepted = book_unit(sim, seat, wavefronts),
		.latency = sim->plan->gpu.latency.l1,
		.level = LEVEL_L1,
	};

	if (step->op != OP_LOAD_GLOBAL || !draw_hit(access->l1_hit, random >> 16))
		travel_on(sim, seat, sectors, random, &journey);
	journey.latency += (wavefronts - 1) * REPLAY_LATENCY;
	return journey;
}

static struct journey journey_of(struct sim *sim, struct seat seat, const struct step *step)
{
	const struct instruction *source = step->source;

	if (source->variant == VARIANT_CONSTANT)
		return (struct journey){.latency = step->latency};
	if (source->access.idle && draw_hit(source->access.idle, hash_mix(flow_random(sim, seat), 1)))
		return (struct journey){.accepted = book_unit(sim, seat, 1), .latency = 1};
	if (step->op >= OP_LOAD_GLOBAL && step->op <= OP_ATOMIC_GLOBAL)
		return global_journey(sim, seat, step);
	if (step->port == PORT_MIO_QUEUE)
		return shared_journey(sim, seat, step);
	return (struct journey){
		.accepted = book(&sim->sms[seat.scheduler->sm].fp64_free, step->interval, sim->gpu->cycle),
		.latency = step->latency,
	};
}

/* Instructions leave a queue in order. It has room again once the oldest of its last `queue_depth` has left. */
static uint64_t pass_queue(struct sim *sim, struct scheduler *scheduler, enum port port, uint64_t earliest)
{
	const struct gpu_memory *memory = &sim->plan->gpu.memory;
	struct port_state *queue = &scheduler->ports[port];
	uint64_t *ring = &sim->departures[(scheduler->id * QUEUE_COUNT + port - PORT_LG_QUEUE) * memory->queue_depth];
	uint64_t previous = ring[(queue->oldest ? queue->oldest : memory->queue_depth) - 1];
	uint64_t departure = MAX(earliest, previous ? previous + memory->queue_interval : 0);

	ring[queue->oldest] = departure;
	queue->oldest = queue->oldest + 1 == memory->queue_depth ? 0 : queue->oldest + 1;
	queue->free_at = to_fine(ring[queue->oldest]);
	return departure;
}

static struct delivery deliver(const struct sim *sim, struct journey journey, uint64_t departure)
{
	return (struct delivery){
		.due = MAX(departure, sim->gpu->cycle + journey.queued) + journey.latency,
		.gone = departure + (journey.level >= LEVEL_L2 ? sim->plan->gpu.latency.store : 0),
		.level = journey.level,
	};
}

struct delivery memory_access(struct sim *sim, struct seat seat)
{
	const struct step *step = step_of(sim, seat.warp);
	struct journey journey = journey_of(sim, seat, step);

	return deliver(sim, journey, pass_queue(sim, seat.scheduler, step->port, sim->gpu->cycle + journey.accepted));
}

struct delivery memory_access_free(struct sim *sim, struct seat seat)
{
	struct journey journey = journey_of(sim, seat, step_of(sim, seat.warp));

	return deliver(sim, journey, sim->gpu->cycle + journey.accepted);
}
