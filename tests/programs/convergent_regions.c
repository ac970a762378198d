// The lanes of a mask take turns as the source, and form a team that works for it.
#include "check.h"
#include <devicertl.h>

#pragma omp begin declare target
OPAQUE static void work_as_team(uint64_t mask, int source, long *shared_sum) {
  int size = __builtin_popcountll(mask), rank = devicertl_lane_rank(mask);
  EXPECT_EQ(omp_get_level(), 2);
  EXPECT_EQ(omp_get_num_threads(), size);
  EXPECT_EQ(omp_get_thread_num(), rank);
  EXPECT_EQ(omp_get_ancestor_thread_num(1) % __kmpc_get_warp_size(), source);
  EXPECT_EQ(omp_get_max_threads(), 100 + source);
#pragma omp single
  *shared_sum = 0;
#pragma omp for reduction(+ : shared_sum[0])
  for (int i = 0; i < 100; i++)
    *shared_sum += i;
#pragma omp for schedule(dynamic)
  for (int i = 0; i < 10; i++)
    add(shared_sum, 1);
  EXPECT_EQ(*shared_sum, sum_below(100) + 10);
#pragma omp barrier
}

OPAQUE static void take_turns(uint64_t mask, long *shared_sum) {
  int lane = devicertl_lane();
  EXPECT_EQ(devicertl_leader(mask), __builtin_ctzll(mask));
  EXPECT_EQ(devicertl_lane_rank(mask), __builtin_popcountll(mask & devicertl_lanes_below()));
  for (int simd = 0; simd < 2; simd++) {
    devicertl_convergent_buffer buffer;
    uint64_t waiting = mask;
    int32_t source = -1, rank, lanes;
    bool is_final = false;
    while (!is_final) {
      if (simd) {
        EXPECT(__kmpc_kernel_convergent_simd(&buffer, mask, &is_final, &source, &rank, &lanes));
        EXPECT_EQ(rank, __builtin_popcountll(mask & ~devicertl_lanes_above()) - 1);
        EXPECT_EQ(lanes, __builtin_popcountll(mask));
        EXPECT_EQ(omp_get_level(), 1);
        EXPECT_EQ(devicertl_shuffle_64(mask, (uint64_t)lane << 40 | 7, source), (uint64_t)source << 40 | 7);
        __kmpc_kernel_end_convergent_simd(&buffer);
      } else {
        EXPECT(__kmpc_kernel_convergent_parallel(&buffer, mask, &is_final, &source));
        work_as_team(mask, source, shared_sum);
        __kmpc_kernel_end_convergent_parallel(&buffer);
      }
      EXPECT_EQ(source, __builtin_ctzll(waiting));
      waiting &= waiting - 1;
      EXPECT_EQ(is_final, waiting == 0);
      EXPECT_EQ(omp_get_level(), 1);
      EXPECT_EQ(omp_get_max_threads(), 100 + lane);
    }
  }
}
#pragma omp end declare target

int main(void) {
  // Sparse, one lane, the top lane of each width, only lanes above 32, and a dense run.
  const uint64_t masks[] = {0x8000010180001025, 1 << 5,     0x80000000, 0x8000000000000000,
                            0x4102000600000000, 0x80000001, 0x1fff};
  long sums[4];
#pragma omp target parallel num_threads(128) map(to : masks) map(alloc : sums)
  {
    int width = __kmpc_get_warp_size(), lane = devicertl_lane();
    omp_set_num_threads(100 + lane);
    for (int m = 0; m < COUNT(masks); m++) {
      uint64_t mask = masks[m] & ~0ull >> (64 - width);
      if (mask >> lane & 1)
        take_turns(mask, &sums[omp_get_thread_num() / width]);
#pragma omp barrier
    }
  }
  return finish();
}
