// Runs the program's `team_body` wherever an orphaned construct can bind: in each kind of kernel
// at several team sizes, in a nested region, and outside any parallel region.
#pragma once
#include "check.h"

enum { GROUPS = 2, CELLS = 512, WIDE_LIMIT = 128 };

#pragma omp begin declare target
// Every thread of a team calls this with the same CELLS zeroed cells.
static void team_body(long *cells);

// Checks that the first `count` cells hold `want`, and clears them. The whole team calls it.
#define EXPECT_CELLS(cells, count, want) expect_cells(__LINE__, cells, count, want)
static inline void expect_cells(int line, long *cells, int count, long want) {
#pragma omp barrier
  for (int i = omp_get_thread_num(); i < count; i += omp_get_num_threads()) {
    expect_equal(line, cells[i], want);
    cells[i] = 0;
  }
#pragma omp barrier
}

struct group {
  long cells[CELLS], finished;
};

static void run_group(struct group *group) {
  team_body(group->cells);
  add(&group->finished, 1);
}
#pragma omp end declare target

static void in_spmd_kernel(struct group *groups, int threads, int limit) {
#pragma omp target teams num_teams(GROUPS) thread_limit(limit) map(groups[0 : GROUPS])
#pragma omp parallel num_threads(threads)
  run_group(&groups[omp_get_team_num()]);
}

// Generic as compiled; the optimiser makes it SPMD.
static void in_converted_kernel(struct group *groups, int threads, int limit) {
#pragma omp target teams num_teams(GROUPS) thread_limit(limit) map(groups[0 : GROUPS])
  {
    struct group *group = &groups[omp_get_team_num()];
#pragma omp parallel num_threads(threads)
    run_group(group);
  }
}

static void in_generic_kernel(struct group *groups, int threads, int limit) {
#pragma omp target teams num_teams(GROUPS) thread_limit(limit) map(groups[0 : GROUPS])
  {
    stay_generic();
#pragma omp parallel num_threads(threads)
    run_group(&groups[omp_get_team_num()]);
  }
}

static void in_nested_region(struct group *groups, int threads, int limit) {
#pragma omp target parallel num_threads(GROUPS) thread_limit(limit) map(groups[0 : GROUPS])
  {
    struct group *group = &groups[omp_get_thread_num()];
#pragma omp parallel num_threads(threads)
    run_group(group);
  }
}

static void in_serial_code(struct group *groups, int threads, int limit) {
#pragma omp target teams num_teams(GROUPS) thread_limit(limit) map(groups[0 : GROUPS])
  run_group(&groups[omp_get_team_num()]);
}

#define RUN_CONTEXT(launch, threads, limit) run_context(#launch, launch, threads, limit)
static void run_context(const char *name, void (*launch)(struct group *, int, int), int threads,
                        int limit) {
  struct group groups[GROUPS] = {};
  char context[80];
  snprintf(context, sizeof context, "%s, %d threads of %d", name, threads, limit);
  launch(groups, threads, limit);
  stop_on_failure(context);
  for (int g = 0; g < GROUPS; g++)
    if (groups[g].finished != threads) {
      printf("%s: %ld threads finished\n", context, groups[g].finished);
      exit(1);
    }
}

static inline void run_with_team_size(int threads) {
  RUN_CONTEXT(in_spmd_kernel, threads, threads);
  RUN_CONTEXT(in_converted_kernel, threads, threads);
  RUN_CONTEXT(in_generic_kernel, threads, threads);
  if (threads < WIDE_LIMIT) {
    RUN_CONTEXT(in_converted_kernel, threads, WIDE_LIMIT);
    RUN_CONTEXT(in_generic_kernel, threads, WIDE_LIMIT);
  }
}

// The sizes are one thread, part of a warp, whole warps, and whole warps and a part.
static inline void run_in_every_context(void) {
  static const int sizes[] = {1, 5, 64, 70};
  for (int s = 0; s < COUNT(sizes); s++)
    run_with_team_size(sizes[s]);
  RUN_CONTEXT(in_nested_region, 1, WIDE_LIMIT);
  RUN_CONTEXT(in_serial_code, 1, WIDE_LIMIT);
}
