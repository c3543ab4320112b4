/*
 * The kernels behind the samples in this folder. ptxas.log, cuobjdump.txt and the instructions in sass.csv are nvcc
 * 13.0's. The profiler's pages were written for the tests: their counts are worked out for total<256> launched as
 * <<<1024, 256>>>, and their times and stalls are made up.
 */
__global__ void scale(float *values, float factor, int count)
{
	int i = blockIdx.x * blockDim.x + threadIdx.x;

	if (i < count)
		values[i] *= factor;
}

__device__ __noinline__ float square(const float *in)
{
	return *in * *in;
}

template <int SIZE> __global__ void total(const float *in, float *out)
{
	__shared__ float tile[SIZE];

	tile[threadIdx.x] = square(&in[blockIdx.x * SIZE + threadIdx.x]);
	__syncthreads();
	if (threadIdx.x > 0)
		return;
	float sum = 0;

#pragma unroll 1
	for (int i = 0; i < SIZE; i++)
		sum += tile[i];
	atomicAdd(out, sum);
}

template __global__ void total<256>(const float *, float *);
