// Bare kernels get the grid they ask for, and the `ompx.h` queries, barriers and warp operations
// work in them at either warp width. Dynamic shared memory is one buffer for each team.
// devicertl-flags: -fopenmp-extensions
#include "check.h"
#include <ompx.h>
enum { THREADS = 128 };

static void three_dimensional_grid(void) {
  long hits[2 * 3 * 2][4 * 3 * 5] = {};
#pragma omp target teams ompx_bare num_teams(2, 3, 2) thread_limit(4, 3, 5) map(hits)
  {
    int team = 0, thread = 0, teams = 1, threads = 1;
    for (int dim = 0; dim < 3; dim++) {
      team += teams * ompx_block_id(dim);
      teams *= ompx_grid_dim(dim);
      thread += threads * ompx_thread_id(dim);
      threads *= ompx_block_dim(dim);
    }
    EXPECT_EQ(teams, COUNT(hits));
    EXPECT_EQ(threads, COUNT(hits[0]));
    add(&hits[team][thread], 1);
  }
  for (int team = 0; team < COUNT(hits); team++)
    for (int thread = 0; thread < COUNT(hits[0]); thread++)
      EXPECT_EQ(hits[team][thread], 1);
}

static void warp_operations(void) {
  long ran = 0;
#pragma omp target teams ompx_bare num_teams(1) thread_limit(THREADS) map(ran)
  {
    int me = ompx_thread_id_x(), width = __warpSize(), lane = me % width;
    uint64_t all = ~0ul >> (64 - width), odd = all & 0xaaaaaaaaaaaaaaaa;
    EXPECT_EQ(ompx_ballot_sync(all, lane % 2), odd);
    EXPECT_EQ(ompx_ballot_sync(all, lane == width - 1), 1ul << (width - 1));
    if (lane % 2)
      EXPECT_EQ(ompx_ballot_sync(odd, 1), odd);

    int source = lane + 3 < width ? me + 3 : me;
    EXPECT_EQ(ompx_shfl_down_sync_i(all, -me, 3, width), -source);
    EXPECT_EQ(ompx_shfl_down_sync_l(all, me * 0x100000001, 3, width), source * 0x100000001);
    EXPECT(ompx_shfl_down_sync_f(all, me + 0.5f, 3, width) == source + 0.5f);
    EXPECT(ompx_shfl_down_sync_d(all, me * 0.1, 3, width) == source * 0.1);
    EXPECT_EQ(ompx_shfl_down_sync_i(all, me, 2, 8), lane % 8 < 6 ? me + 2 : me);
    add(&ran, 1);
  }
  EXPECT_EQ(ran, THREADS);
}

static void dynamic_shared_memory(void) {
  long ran = 0;
#pragma omp target teams ompx_bare num_teams(2) thread_limit(THREADS) map(ran)                     \
    ompx_dyn_cgroup_mem(THREADS * sizeof(long))
  {
    long *tile = llvm_omp_target_dynamic_shared_alloc();
    int me = ompx_thread_id_x(), mirror = THREADS - 1 - me, base = 1000 * ompx_block_id_x();
    tile[me] = base + me;
    ompx_sync_block(ompx_seq_cst);
    EXPECT_EQ(tile[mirror], base + mirror);
    ompx_sync_block_acq_rel();
    tile[mirror] = me;
    ompx_sync_block_divergent(ompx_acq_rel);
    EXPECT_EQ(tile[me], mirror);
    add(&ran, 1);
  }
#pragma omp target teams num_teams(2) ompx_dyn_cgroup_mem(THREADS * sizeof(long)) map(ran)
  {
    stay_generic();
    long *tile = llvm_omp_target_dynamic_shared_alloc(), team = omp_get_team_num();
#pragma omp parallel for
    for (int i = 0; i < THREADS; i++)
      tile[i] = team + i;
    for (int i = 0; i < THREADS; i++)
      add(&ran, tile[i] == team + i);
  }
  EXPECT_EQ(ran, 4 * THREADS);
}

int main(void) {
  three_dimensional_grid();
  warp_operations();
  dynamic_shared_memory();
  return finish();
}
