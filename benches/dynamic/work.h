// Loop iterations whose cost is known only at run time.
#pragma once
#include "bench.h"

// Every iteration takes 8 steps.
static inline int *even_steps(int count) {
  int *steps = bench_indices(count, 1, 1);
  for (int i = 0; i < count; i++)
    steps[i] = 8;
  return steps;
}

// One iteration in 64, at random, takes 256 steps and the others take 4: about 8 on average.
static inline int *skewed_steps(int count) {
  int *steps = bench_indices(count, 64, 1);
  for (int i = 0; i < count; i++)
    steps[i] = steps[i] ? 4 : 256;
  return steps;
}

BENCH_ON_BOTH static inline double work(unsigned state, int steps) {
  for (int step = 0; step < steps; step++)
    state = (state ^ state >> 15) * 2654435761u + 1;
  return state;
}
