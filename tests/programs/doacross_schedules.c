// A doacross loop runs each iteration on the thread that its schedule names.
#include "check.h"
enum { LENGTH = 203, THREAD_COUNT = 70 };

// The reference is a plain loop with the same schedule.
#define CHECK_SCHEDULE(type, ...)                                                                  \
  {                                                                                                \
    PRAGMA(omp for schedule(__VA_ARGS__))                                                          \
    for (type i = 0; i < length; i++)                                                              \
      owners[i] = omp_get_thread_num(), sums[i] = 0;                                               \
    PRAGMA(omp for ordered(1) schedule(__VA_ARGS__) lastprivate(last))                             \
    for (type i = 0; i < length; i++) {                                                            \
      EXPECT_EQ(owners[i], omp_get_thread_num());                                                  \
      PRAGMA(omp ordered depend(sink : i - 1))                                                     \
      last = sums[i] = i + (i > 0 ? sums[i - 1] : 0);                                              \
      PRAGMA(omp ordered depend(source))                                                           \
    }                                                                                              \
    EXPECT_EQ(last, sum_below(length));                                                            \
  }

int main(void) {
  long owners[LENGTH], sums[LENGTH], last = 0;
  for (int length = 5; length <= LENGTH; length += LENGTH - 5) {
#pragma omp target parallel num_threads(THREAD_COUNT) map(alloc : owners, sums, last)
    {
      CHECK_SCHEDULE(int, static)
      CHECK_SCHEDULE(long, static, 3)
      CHECK_SCHEDULE(unsigned, runtime)
    }
  }
  return finish();
}
