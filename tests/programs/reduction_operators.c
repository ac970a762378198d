// Every predefined operator in one combined loop, with original values that must be kept.
#include "check.h"

#define RESULTS(F) F(sum) F(product) F(both) F(either) F(differ) F(all) F(any) F(low) F(high) F(z)
#define DECLARE_RESULTS                                                                            \
  float sum = 3;                                                                                   \
  double product = 2;                                                                              \
  unsigned long both = ~1ul, either = 1ul << 63;                                                   \
  unsigned char differ = 0x55;                                                                     \
  _Bool all = 1, any = 0;                                                                          \
  short low = 5;                                                                                   \
  int high = -1000;                                                                                \
  _Complex double z = 7;
#define STEP                                                                                       \
  {                                                                                                \
    sum += i % 8;                                                                                  \
    product *= i % 100 ? 1 : 2;                                                                    \
    both &= ~(1ul << (i % 50 + 5));                                                                \
    either |= 1ul << (i % 61);                                                                     \
    differ ^= i * 3;                                                                               \
    all = all && i != 299;                                                                         \
    any = any || i == 64;                                                                          \
    low = 40 - i < low ? 40 - i : low;                                                             \
    high = -i - 1 > high ? -i - 1 : high;                                                          \
    z += __builtin_complex(1.0, (double)i);                                                        \
  }
#define ENCODE(name) (long)name,

static void on_device(int teams, int threads, int trips) {
  DECLARE_RESULTS
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(threads)            \
    reduction(+ : sum, z) reduction(* : product) reduction(& : both) reduction(| : either)         \
    reduction(^ : differ) reduction(&& : all) reduction(|| : any) reduction(min : low)             \
    reduction(max : high)
  for (int i = 0; i < trips; i++)
    STEP
  long got[] = {RESULTS(ENCODE) __imag__ z};
  {
    DECLARE_RESULTS
    for (int i = 0; i < trips; i++)
      STEP
    long want[] = {RESULTS(ENCODE) __imag__ z};
    for (int r = 0; r < COUNT(want); r++)
      EXPECT_EQ(got[r], want[r]);
  }
}

int main(void) {
  on_device(1, 1, 10);
  on_device(3, 33, 0);
  on_device(7, 70, 65);
  on_device(2, 128, 700);
  on_device(67, 5, 400);
  return finish();
}
