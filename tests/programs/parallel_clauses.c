// Consecutive regions of one kernel each get their own size, from `num_threads`, `if`,
// `omp_set_num_threads` or the thread limit.
// devicertl-flags: -fopenmp-version=60
#include "check.h"
enum { LIMIT = 100 };

#pragma omp begin declare target
struct census {
  long ran, numbers;
} regions[24];

static void take_part(struct census *region, int want) {
  add(&region->ran, 1);
  add(&region->numbers, omp_get_thread_num());
#pragma omp barrier
  EXPECT_EQ(omp_get_num_threads(), want);
  EXPECT_EQ(region->ran, want);
  EXPECT_EQ(region->numbers, sum_below(want));
}
#pragma omp end declare target

// Each region has counters of its own, as OpenMPOpt does not order the reuse of a local.
#define REGION(want, ...)                                                                          \
  {                                                                                                \
    struct census *region = next++;                                                                \
    PRAGMA(omp parallel firstprivate(region) __VA_ARGS__)                                          \
    take_part(region, want);                                                                       \
    EXPECT_EQ(region->ran, want);                                                                  \
    EXPECT_EQ(omp_get_num_threads(), 1);                                                           \
  }

#define CLAUSES(limit, first)                                                                      \
  struct census *next = &regions[first];                                                           \
  EXPECT_EQ(omp_get_thread_limit(), limit);                                                        \
  REGION(34, num_threads(34) proc_bind(close))                                                     \
  REGION(67, num_threads(limit - 33))                                                              \
  REGION(limit, num_threads(limit + 50))                                                           \
  REGION(1, num_threads(40) if (limit < 0))                                                        \
  REGION(7, num_threads(strict : 7) if (limit > 0))

static void sizes_set_by_call(int limit) {
#pragma omp target thread_limit(limit)
  {
    struct census *next = &regions[16];
    omp_set_num_threads(37);
    EXPECT_EQ(omp_get_max_threads(), 37);
    REGION(37, )
    REGION(3, num_threads(3))
    REGION(37, )
  }
}

int main(void) {
  volatile int unknown = LIMIT;
  int limit = unknown;
#pragma omp target thread_limit(limit)
  { CLAUSES(limit, 0) }
  stop_on_failure("converted kernel");
#pragma omp target thread_limit(limit)
  {
    stay_generic();
    CLAUSES(limit, 8)
  }
  stop_on_failure("generic kernel");
  sizes_set_by_call(limit);

  for (int active = 0; active < 2; active++) {
    long ran = 0;
#pragma omp target parallel num_threads(45) if (parallel : active) map(ran)
    {
      add(&ran, 1);
      EXPECT_EQ(omp_get_level(), 1);
      EXPECT_EQ(omp_get_active_level(), active);
    }
    EXPECT_EQ(ran, active ? 45 : 1);
  }
  return finish();
}
