// What a microkernel and the driver (driver.c) offer each other.
#pragma once
#include <stdbool.h>

#ifdef __CUDACC__
#define BENCH_ON_BOTH __host__ __device__
#else
#define BENCH_ON_BOTH
#endif

#ifdef __cplusplus
extern "C" {
#endif

// The microkernel: set up a problem of this size, repeat the measured region, check the result.
void bench_main(long size);

// The condition of the loop around the measured region, which must give the same result each time.
bool bench_repeat(void);

// Whole numbers below 16 that depend on the seed. Their sums are exact in any order.
double *bench_values(long count, int seed);

// Pseudo-random numbers below `limit`.
int *bench_indices(long count, int limit, int seed);

// Room for a result, filled with a value that no microkernel computes.
double *bench_output(long count);

// Ends the program with a failure unless the two are equal.
void bench_expect(double got, double want);

#ifdef __cplusplus
}
#endif
