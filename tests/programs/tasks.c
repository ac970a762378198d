// Explicit tasks: their data environment, `final`, dependences, and the ways to wait for them.
#include "contexts.h"

static long fibonacci(int n) {
  if (n < 2)
    return n;
  long left, right;
#pragma omp task shared(left) final(n < 3) mergeable
  left = fibonacci(n - 1);
#pragma omp task shared(right) priority(1)
  right = fibonacci(n - 2);
#pragma omp taskwait
  return left + right;
}

static void data_environment(void) {
  int me = omp_get_thread_num(), level = omp_get_level(), threads = omp_get_max_threads();
  int copied[20] = {[19] = me}, ran = 0;
  EXPECT(!omp_in_final() && !omp_in_explicit_task());
#pragma omp task firstprivate(copied) shared(ran) affinity(copied[0 : 20])
  {
    EXPECT_EQ(copied[19]++, me);
    EXPECT(!omp_in_final() && omp_in_explicit_task());
    EXPECT_EQ(omp_get_level(), level);
    omp_set_num_threads(threads + 1);
    int local = 0;
#pragma omp parallel num_threads(3)
    {
      EXPECT(!omp_in_explicit_task());
#pragma omp single
      local++;
    }
    ran += local;
  }
#pragma omp taskwait
#pragma omp task final(1) if (0) shared(ran)
  {
    EXPECT(omp_in_final());
#pragma omp task shared(ran)
    ran += omp_in_final() != 0;
    EXPECT_EQ(ran, 2);
  }
#pragma omp taskyield
  EXPECT(!omp_in_final() && !omp_in_explicit_task());
  EXPECT_EQ(copied[19], me);
  EXPECT_EQ(omp_get_max_threads(), threads);
}

static void dependences(long *value) {
  omp_depend_t object;
#pragma omp depobj(object) depend(inout : value[0])
#pragma omp taskgroup
  {
#pragma omp task depend(out : value[0]) untied
    value[0] = 1;
#pragma omp task depend(depobj : object)
    value[0] *= 10;
    for (int i = 0; i < 2; i++) {
#pragma omp task depend(mutexinoutset : value[0])
      value[0] += 2;
    }
#pragma omp taskwait depend(in : value[0])
    EXPECT_EQ(value[0], 14);
#pragma omp task depend(iterator(i = 0 : 1), inout : value[i])
    value[0] *= 3;
  }
#pragma omp depobj(object) destroy
  EXPECT_EQ(value[0], 42);
}

static void team_body(long *cells) {
  int me = omp_get_thread_num();
  EXPECT_EQ(fibonacci(me % 2 ? 2 : 4), me % 2 ? 1 : 3);
  data_environment();
  dependences(&cells[me]);
  EXPECT_CELLS(cells, omp_get_num_threads(), 42);
}

int main(void) {
  run_in_every_context();
  return finish();
}
