/* Small integer helpers. */
#ifndef WARPSTEP_BASE_ARITH_H
#define WARPSTEP_BASE_ARITH_H

#include <stdint.h>

#define ARRAY_LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MAX(MIN(value, high), low)

/* Declares `index` and runs the body for each set bit of `mask`, lowest first. `mask` is read once. */
#define for_each_bit(index, mask) \
	for (uint64_t index##_left = (mask), (index) = 0; index##_left && ((index) = lowest_bit(index##_left), 1); \
	     index##_left &= index##_left - 1)

static inline uint64_t divide_up(uint64_t value, uint64_t divisor)
{
	return value / divisor + (value % divisor != 0);
}

static inline uint64_t round_up(uint64_t value, uint64_t unit)
{
	return divide_up(value, unit) * unit;
}

/* 0 when there is nothing to divide by. */
static inline double ratio(uint64_t part, uint64_t whole)
{
	return whole ? (double)part / (double)whole : 0;
}

static inline uint64_t bit(uint64_t index)
{
	return UINT64_C(1) << index;
}

/* A mask of the lowest `count` bits, up to 64. */
static inline uint64_t low_bits(uint64_t count)
{
	return count >= 64 ? UINT64_MAX : bit(count) - 1;
}

/* `mask` is not 0. */
static inline uint32_t lowest_bit(uint64_t mask)
{
	return (uint32_t)__builtin_ctzll(mask);
}

static inline uint32_t count_bits(uint64_t mask)
{
	return (uint32_t)__builtin_popcountll(mask);
}

#endif
