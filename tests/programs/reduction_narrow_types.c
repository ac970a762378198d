// Reductions over variables whose size is not a multiple of 4 bytes, each beside one that an overrun
// would damage.
#include "check.h"
enum { LENGTH = 250 };

typedef struct {
  short low, middle, high;
} Triple;
#pragma omp declare reduction(+ : Triple : omp_out.low += omp_in.low, omp_out.middle += omp_in.middle, \
    omp_out.high += omp_in.high) initializer(omp_priv = {0})

typedef struct {
  float x, y;
} Point;
#pragma omp declare reduction(+ : Point : omp_out.x += omp_in.x, omp_out.y += omp_in.y) initializer(omp_priv = {0})

#define CHECK_BYTES(size)                                                                          \
  {                                                                                                \
    unsigned char bytes[size] = {0}, single = 0;                                                   \
    PRAGMA(omp target teams distribute parallel for num_teams(3) reduction(+ : bytes, single))     \
    for (int i = 0; i < LENGTH; i++)                                                               \
      bytes[i % size]++, single++;                                                                 \
    for (int i = 0; i < size; i++)                                                                 \
      EXPECT_EQ(bytes[i], (LENGTH + size - 1 - i) / size);                                         \
    EXPECT_EQ(single, LENGTH);                                                                     \
  }

int main(void) {
  CHECK_BYTES(3) CHECK_BYTES(7) CHECK_BYTES(21) CHECK_BYTES(75)
  Triple triple = {1, 2, 3};
  _Float16 largest = 0;
#pragma omp target teams distribute parallel for num_teams(3) reduction(+ : triple) reduction(max : largest)
  for (int i = 0; i < LENGTH; i++) {
    triple.low++, triple.middle += 2, triple.high -= 3;
    largest = largest > i ? largest : i;
  }
  EXPECT(triple.low == 1 + LENGTH && triple.middle == 2 + 2 * LENGTH && triple.high == 3 - 3 * LENGTH);
  EXPECT_EQ(largest, LENGTH - 1);

  // In the buffer, `point` follows a member of 4 bytes. The callbacks move it and `pair` in pieces of 8.
  float count = 0;
  Point point = {0};
  int pair[2] = {0};
#pragma omp target teams distribute parallel for num_teams(3) reduction(+ : count, point, pair)
  for (int i = 0; i < LENGTH; i++)
    count++, point.x++, point.y--, pair[i % 2]++;
  EXPECT(count == LENGTH && point.x == LENGTH && point.y == -LENGTH && pair[0] + pair[1] == LENGTH);
  return finish();
}
