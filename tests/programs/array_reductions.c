// Array reductions of each size give what the host does, wherever the threads accumulate them.
#include "check.h"
enum { N = 3001, SECTION_START = 10, LARGE = 9000 };

#define RUN(directive, ...)                                                                        \
  directive for (int i = 0; i < n; i++) {                                                          \
    int key = i * 7919 % 1009;                                                                     \
    __VA_ARGS__;                                                                                   \
  }
#define COMBINED(...) PRAGMA(omp target teams distribute parallel for __VA_ARGS__)
// Runs the statements on the host and then on the device, from the same values.
#define CHECK(type, length, directive, ...)                                                        \
  {                                                                                                \
    static type expected[length], actual[length];                                                  \
    double total = 1;                                                                              \
    for (int i = 0; i < length; i++)                                                               \
      expected[i] = actual[i] = i % 5;                                                             \
    type *bins = expected;                                                                         \
    RUN(, __VA_ARGS__)                                                                             \
    double expected_total = total;                                                                 \
    bins = actual, total = 1;                                                                      \
    RUN(directive, __VA_ARGS__)                                                                    \
    EXPECT_EQ(total, expected_total);                                                              \
    for (int i = 0; i < length; i++)                                                               \
      EXPECT_EQ(actual[i], expected[i]);                                                           \
  }

int main(int argc, char **argv) {
  int n = N - 1 + argc;
  CHECK(int, 2, COMBINED(reduction(+ : bins[:2])), bins[key % 2]++)
  CHECK(float, 41, COMBINED(reduction(+ : bins[SECTION_START:31], total) num_teams(5) thread_limit(70)),
        bins[SECTION_START + key % 31] += 2 * key, total -= key)
  CHECK(long, 20, COMBINED(reduction(max : bins[:20]) schedule(dynamic, 3) num_teams(2)),
        bins[key % 20] = key > bins[key % 20] ? key : bins[key % 20])
  // Every thread has the same indices, or reads its copy.
  CHECK(double, 12, COMBINED(reduction(+ : bins[:12]) num_teams(2)), for (int j = 0; j < 12; j++) bins[j] += key % (j + 1))
  CHECK(unsigned, 20, COMBINED(reduction(| : bins[:20]) num_teams(2)), if (!(bins[key % 20] & 8)) bins[key % 20] |= key & 8)
#ifdef __OPTIMIZE__
  CHECK(double, 600, COMBINED(reduction(+ : bins[:600])), bins[key % 600] -= 3)
  CHECK(int, LARGE, COMBINED(reduction(^ : bins[:LARGE])), bins[i * 3 % LARGE] ^= key)
  CHECK(double, 9, COMBINED(reduction(+ : bins[:9]) num_teams(1100) thread_limit(2)), bins[key % 9] += key)
#endif
  return finish();
}
