/* Asks a real GPU where and when blocks run. docs/probe.md says how to use it and how to read the answers. */
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include <cuda_runtime.h>

#define CHECK(call) check(call, #call)

enum { MAX_BLOCKS = 100000, MAX_CONTENDERS = 64, LONG_SPIN = 100000000, SHORT_SPIN = 1000000 };

struct block_record {
	unsigned sm;
	unsigned long long start_ns, end_ns;
	long long start_clock, end_clock;
};

/* The warps on SM 0, numbered by the order in which their blocks arrived. */
struct contest {
	unsigned arrived;
	unsigned slot[MAX_CONTENDERS], kernel[MAX_CONTENDERS];
	long long cycles[MAX_CONTENDERS];
	float sink;
};

typedef void (*recording_kernel)(block_record *, long long);
typedef std::vector<block_record> records;

static void check(cudaError_t status, const char *call)
{
	if (status == cudaSuccess)
		return;
	fprintf(stderr, "probe: %s: %s\n", call, cudaGetErrorString(status));
	exit(1);
}

static __device__ unsigned sm_id()
{
	unsigned id;

	asm volatile("mov.u32 %0, %%smid;" : "=r"(id));
	return id;
}

static __device__ unsigned long long nanoseconds()
{
	unsigned long long now;

	asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
	return now;
}

static __device__ void spin_and_record(block_record *out, long long spin)
{
	const unsigned long long start_ns = nanoseconds();
	const long long start = clock64();

	while (clock64() - start < spin)
		;
	if (threadIdx.x == 0)
		out[blockIdx.x] = {sm_id(), start_ns, nanoseconds(), start, clock64()};
}

static __global__ void spin(block_record *out, long long cycles)
{
	spin_and_record(out, cycles);
}

/* A second function, so that it can have a carveout of its own. */
static __global__ void guest(block_record *out, long long cycles)
{
	spin_and_record(out, cycles);
}

static __global__ void spin_first_warp(block_record *out, long long cycles)
{
	if (threadIdx.x < 32)
		spin_and_record(out, cycles);
}

static __global__ void spin_with_barriers(block_record *out, long long cycles)
{
	asm volatile("bar.sync 15;");
	spin_and_record(out, cycles);
}

static __global__ void __launch_bounds__(64) bounded()
{
}

/* Once `blocks` have reached SM 0, the warps in `busy` each issue as fast as they can and time themselves. */
static __global__ void contend(contest *out, unsigned kernel, unsigned blocks, unsigned long long busy)
{
	__shared__ unsigned ticket;
	const long long placed = clock64();
	float sums[8] = {1, 2, 3, 4, 5, 6, 7, 8};
	unsigned slot;

	if (threadIdx.x == 0)
		ticket = sm_id() == 0 ? atomicAdd(&out->arrived, 1) : blocks;
	__syncthreads();
	/* Blocks elsewhere wait too, so that later ones cannot take their places instead. */
	while (*(volatile unsigned *)&out->arrived < blocks && clock64() - placed < LONG_SPIN)
		;
	if (ticket >= blocks)
		return;
	const unsigned warp = ticket * (blockDim.x / 32) + threadIdx.x / 32;
	const long long start = clock64();

	asm volatile("mov.u32 %0, %%warpid;" : "=r"(slot));
#pragma unroll 16
	for (int round = busy >> warp & 1 ? 65536 : 0; round > 0; round--)
		for (float &sum : sums)
			sum = fmaf(sum, 0.999f, 0.5f);
	out->cycles[warp] = clock64() - start;
	out->slot[warp] = slot;
	out->kernel[warp] = kernel;
	for (float sum : sums)
		atomicAdd(&out->sink, sum);
}

static cudaDeviceProp device()
{
	cudaDeviceProp properties;

	CHECK(cudaGetDeviceProperties(&properties, 0));
	return properties;
}

/* A launch in a stream of its own. Making one allocates, which can synchronise, so make all before starting any. */
struct launch {
	recording_kernel kernel;
	unsigned grid, threads, shared;
	block_record *out = nullptr;
	cudaStream_t stream = nullptr;

	launch(recording_kernel kernel, unsigned grid, unsigned threads, unsigned shared = 0)
	    : kernel(kernel), grid(grid), threads(threads), shared(shared)
	{
		CHECK(cudaMalloc(&out, grid * sizeof *out));
		CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
		CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, (int)shared));
		/* The first launch of a function loads it. */
		start(1);
		CHECK(cudaDeviceSynchronize());
	}

	launch &start(long long cycles)
	{
		kernel<<<grid, threads, shared, stream>>>(out, cycles);
		CHECK(cudaGetLastError());
		return *this;
	}

	records finish()
	{
		records blocks(grid);

		CHECK(cudaDeviceSynchronize());
		CHECK(cudaMemcpy(blocks.data(), out, grid * sizeof *out, cudaMemcpyDeviceToHost));
		CHECK(cudaFree(out));
		CHECK(cudaStreamDestroy(stream));
		return blocks;
	}
};

static contest run_contest(unsigned kernels, unsigned blocks_per_sm, unsigned threads, unsigned long long busy)
{
	const unsigned grid = blocks_per_sm * (unsigned)device().multiProcessorCount;
	std::vector<cudaStream_t> streams(kernels);
	contest result, *out;

	CHECK(cudaMalloc(&out, sizeof *out));
	CHECK(cudaMemset(out, 0, sizeof *out));
	for (cudaStream_t &stream : streams)
		CHECK(cudaStreamCreate(&stream));
	for (unsigned kernel = 0; kernel < kernels; kernel++)
		contend<<<grid, threads, 0, streams[kernel]>>>(out, kernel, kernels * blocks_per_sm, busy);
	CHECK(cudaGetLastError());
	CHECK(cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost));
	CHECK(cudaFree(out));
	for (cudaStream_t stream : streams)
		CHECK(cudaStreamDestroy(stream));
	if (result.arrived != kernels * blocks_per_sm)
		printf("SM 0 got %u blocks, not %u: disregard the next figures\n", result.arrived,
		       kernels * blocks_per_sm);
	return result;
}

static void ask_partitions()
{
	for (unsigned warps = 1; warps <= 5; warps += 2) {
		const unsigned total = 3 * warps;
		const contest alone = run_contest(1, 3, 32 * warps, 1);

		printf("Three blocks of %u warps. Warp 0 is in slot %u; its slowdown beside each other warp:\n", warps,
		       alone.slot[0]);
		for (unsigned other = 1; other < total; other++) {
			const contest pair = run_contest(1, 3, 32 * warps, 1 | 1ull << other);

			printf("  block %u warp %u, slot %2u: %.2f\n", other / warps, other % warps, pair.slot[other],
			       (double)std::max(pair.cycles[0], pair.cycles[other]) / (double)alone.cycles[0]);
		}
	}
}

static void ask_age()
{
	for (unsigned kernels = 1; kernels <= 2; kernels++) {
		const contest result = run_contest(kernels, 4 / kernels, 128, ~0ull);

		printf("Four blocks from %u kernel(s), equal work, in order of arrival:\n", kernels);
		for (unsigned block = 0; block < 4; block++)
			printf("  kernel %u, first slot %2u: %lld cycles\n", result.kernel[4 * block],
			       result.slot[4 * block], result.cycles[4 * block]);
	}
}

static void print_sms(const char *what, const records &blocks)
{
	printf("%s:", what);
	for (const block_record &block : blocks)
		printf(" %u", block.sm);
	printf("\n");
}

static void ask_placement()
{
	launch first(spin, (unsigned)std::max(device().multiProcessorCount - 1, 1), 512), second(guest, 8, 160);

	first.start(LONG_SPIN);
	second.start(SHORT_SPIN);
	print_sms("SMs of blocks of 512 threads, one fewer than there are SMs", first.finish());
	print_sms("SMs of 8 blocks of 160 threads, launched beside them", second.finish());
}

static void ask_carveout()
{
	for (int carveout : {-1, 0, 100}) {
		CHECK(cudaFuncSetAttribute(spin, cudaFuncAttributePreferredSharedMemoryCarveout, carveout));
		printf("One warp on every SM, with carveout %d (-1 is the default). A second kernel's block of:\n",
		       carveout);
		for (unsigned kib : {0, 4, 12, 24, 48}) {
			launch resident(spin, (unsigned)device().multiProcessorCount, 32),
				visitor(guest, 1, 32, kib << 10);

			resident.start(LONG_SPIN);
			const block_record block = visitor.start(SHORT_SPIN).finish()[0];
			bool joined = false;

			for (const block_record &host : resident.finish())
				joined |= host.sm == block.sm && block.end_clock < host.end_clock;
			printf("  %2u KiB %s\n", kib, joined ? "joined a busy SM" : "waited for an empty SM");
		}
	}
	CHECK(cudaFuncSetAttribute(spin, cudaFuncAttributePreferredSharedMemoryCarveout, -1));
}

static void print_peak(const char *what, recording_kernel kernel, unsigned threads)
{
	const records blocks =
		launch(kernel, 64 * (unsigned)device().multiProcessorCount, threads).start(SHORT_SPIN).finish();
	int calculated = 0, peak = 0;

	CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&calculated, kernel, (int)threads, 0));
	for (const block_record &block : blocks) {
		int resident = 0;

		for (const block_record &other : blocks)
			resident += other.sm == block.sm && other.start_clock <= block.start_clock &&
			            block.start_clock < other.end_clock;
		peak = std::max(peak, resident);
	}
	printf("%s: %d blocks at once on an SM; CUDA calculates %d\n", what, peak, calculated);
}

static void ask_early_exit()
{
	print_peak("512 threads that all stay", spin, 512);
	print_peak("512 threads, of which one warp stays", spin_first_warp, 512);
}

static void ask_barriers()
{
	print_peak("32 threads and no barrier", spin, 32);
	print_peak("32 threads and 16 barriers", spin_with_barriers, 32);
}

static void ask_errors()
{
	spin<<<1, 2048>>>(nullptr, 0);
	printf("A block of 2,048 threads: %s\n", cudaGetErrorName(cudaGetLastError()));
	bounded<<<0, 32>>>();
	printf("An empty grid: %s\n", cudaGetErrorName(cudaGetLastError()));
	bounded<<<1, 128>>>();
	printf("128 threads against launch bounds of 64: %s\n", cudaGetErrorName(cudaGetLastError()));
}

static const struct {
	const char *name, *question;
	void (*ask)();
} experiments[] = {
	{"partitions", "Which sub-partition gets each warp of later blocks?", ask_partitions},
	{"age", "Oldest or youngest first, between blocks and kernels?", ask_age},
	{"placement", "Does a block go where there is most room, and in what order are ties?", ask_placement},
	{"carveout", "Must an SM be empty to change its shared memory, and what is the default?", ask_carveout},
	{"early-exit", "Does a warp that exits free anything for a new block?", ask_early_exit},
	{"errors", "Which errors do impossible launches give?", ask_errors},
	{"barriers", "Do barriers limit residency?", ask_barriers},
};

static unsigned number(const char *word, const char *name, unsigned long least, unsigned long most)
{
	char *end = nullptr;
	const unsigned long value = strtoul(word, &end, 10);

	if (end == word || *end || value < least || value > most) {
		fprintf(stderr, "probe: %s must be a whole number from %lu to %lu\n", name, least, most);
		exit(2);
	}
	return (unsigned)value;
}

static void record(int count, char **words)
{
	const unsigned grid = number(words[0], "GRID", 1, MAX_BLOCKS), threads = number(words[1], "THREADS", 1, 1024);
	const unsigned shared = count > 2 ? number(words[2], "SHARED_BYTES", 0, 1 << 24) : 0;
	const unsigned cycles = count > 3 ? number(words[3], "SPIN_CYCLES", 1, 1000000000) : (unsigned)SHORT_SPIN;
	const cudaDeviceProp gpu = device();
	const records blocks = launch(spin, grid, threads, shared).start(cycles).finish();
	cudaFuncAttributes attributes;

	CHECK(cudaFuncGetAttributes(&attributes, spin));
	printf("{\"probe\": 1, \"gpu\": \"%s\", \"major\": %d, \"minor\": %d, \"sms\": %d,\n", gpu.name, gpu.major,
	       gpu.minor, gpu.multiProcessorCount);
	printf(" \"threads\": %u, \"registers\": %d, \"shared\": %u, \"spin\": %u, \"blocks\": [", threads,
	       attributes.numRegs, shared, cycles);
	for (const block_record &block : blocks)
		printf("%s\n  {\"sm\": %u, \"start_ns\": %llu, \"end_ns\": %llu, \"start_clock\": %lld, \"end_clock\": "
		       "%lld}",
		       &block == blocks.data() ? "" : ",", block.sm, block.start_ns, block.end_ns, block.start_clock,
		       block.end_clock);
	printf("]}\n");
}

static bool run_experiments(const char *name)
{
	bool found = false;

	for (const auto &experiment : experiments) {
		if (strcmp(name, "all") != 0 && strcmp(name, experiment.name) != 0)
			continue;
		printf("\n%s: %s\n", device().name, experiment.question);
		experiment.ask();
		found = true;
	}
	return found;
}

int main(int count, char **words)
{
	if (count >= 4 && count <= 6 && strcmp(words[1], "record") == 0) {
		record(count - 2, words + 2);
	} else if (count != 2 || !run_experiments(words[1])) {
		fprintf(stderr, "Usage: probe record GRID THREADS [SHARED_BYTES [SPIN_CYCLES]] > recording.json\n"
		                "       probe all | EXPERIMENT\n\n");
		for (const auto &experiment : experiments)
			fprintf(stderr, "  %-11s %s\n", experiment.name, experiment.question);
		return 2;
	}
	return fflush(stdout) != 0 || ferror(stdout);
}
