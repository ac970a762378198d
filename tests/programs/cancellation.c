// Cancellation is off on the device, so `cancel` and `cancellation point` must skip nothing.
#include "check.h"
enum { THREADS = 70, N = 100 };

int main(void) {
  long iterations = 0, sections = 0, tasks = 0, threads = 0;
#pragma omp target map(iterations, sections, tasks, threads)
#pragma omp parallel num_threads(THREADS)
  {
    EXPECT_EQ(omp_get_cancellation(), 0);
#pragma omp for schedule(dynamic)
    for (int i = 0; i < N; i++) {
#pragma omp cancel for if (i == 3)
#pragma omp cancellation point for
      add(&iterations, 1);
    }
#pragma omp sections
    {
      {
#pragma omp cancel sections
        add(&sections, 1);
      }
    }
#pragma omp taskgroup
#pragma omp task
    {
#pragma omp cancel taskgroup
      add(&tasks, 1);
    }
#pragma omp cancel parallel if (omp_get_thread_num() == 1)
#pragma omp barrier
    add(&threads, tasks / omp_get_num_threads());
#pragma omp masked
    EXPECT_EQ(iterations, N);
  }
  EXPECT_EQ(sections, 1);
  EXPECT(tasks > 1);
  EXPECT_EQ(threads, tasks);
  return finish();
}
