// A kernel with a large frame keeps a bounded stack when another kernel has tasks.
// devicertl-flags: -O2
#include "check.h"
enum { LENGTH = 6000 };

int main(void) {
  int task_count = 0;
#pragma omp target map(tofrom : task_count)
#pragma omp task shared(task_count)
  {
#pragma omp task shared(task_count)
    task_count++;
#pragma omp taskwait
    task_count++;
  }
  EXPECT_EQ(task_count, 2);
#pragma omp target parallel num_threads(8)
  {
    volatile int frame[LENGTH];
    for (int i = 0; i < LENGTH; i++)
      frame[i] = i + omp_get_thread_num();
#pragma omp barrier
    EXPECT_EQ(frame[LENGTH - task_count], LENGTH - 2 + omp_get_thread_num());
  }
  return finish();
}
