/* Stateless randomness: the same inputs always give the same draw, whatever order they are asked in. */
#ifndef WARPSTEP_BASE_HASH_H
#define WARPSTEP_BASE_HASH_H

#include <stdint.h>

/* Folds `value` into `hash`. The constants are SplitMix64's (Steele, Lea and Flood, 2014). */
static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
	uint64_t mixed = hash + (value + 1) * UINT64_C(0x9e3779b97f4a7c15);

	mixed = (mixed ^ mixed >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
	mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94d049bb133111eb);
	return mixed ^ mixed >> 31;
}

/* A draw from 0 to bound - 1, for a bound up to 2^32. */
static inline uint32_t hash_below(uint64_t hash, uint64_t bound)
{
	return (uint32_t)((hash >> 32) * bound >> 32);
}

#endif
