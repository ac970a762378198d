// Half a warp shuffles with a mask that names all of it.
// devicertl-flags: -fopenmp-extensions
// devicertl-expect-failure(nvptx): divergent warp operation: a shuffle reads lane 16
// devicertl-expect-failure(nvptx): divergent_shuffle.c:12
#include <ompx.h>
#include <stdio.h>

int main(void) {
  int got[32];
#pragma omp target teams ompx_bare num_teams(1) thread_limit(32) map(from : got)
  if (ompx_thread_id_x() < 16)
    got[ompx_thread_id_x()] = ompx_shfl_down_sync_i(-1, ompx_thread_id_x(), 1, 32);
  // AMD's shuffles take no mask, so there is nothing to find there.
  puts(got[0] == 1 ? "ok" : "wrong");
}
