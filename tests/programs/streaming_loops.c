// Loops that load for several iterations at once give the same values for any length and any grid.
#include "check.h"
enum { LENGTH = 1031 };
static float source[LENGTH + 1], result[LENGTH + 1];
static short order[LENGTH];

int main(void) {
  for (int length = 1; length <= LENGTH; length += length < 4 ? 1 : 79) {
    for (int i = 0; i <= LENGTH; i++)
      source[i] = i, result[i] = -1, order[i % LENGTH] = i % LENGTH * 7 % length;
#pragma omp target teams distribute parallel for
    for (int i = 0; i < length; i++)
      result[i] = 2 * source[i];
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(24)
    for (long i = length - 1; i >= 0; i--)
      result[i] += 1;
#pragma omp target teams distribute parallel for num_teams(3) thread_limit(5)
    for (unsigned i = 0; i < length; i++)
      source[i] = result[order[i]];
    for (int i = 0; i < length; i++)
      EXPECT_EQ(source[i], 2 * order[i] + 1);
    EXPECT(result[length] == -1 && source[length] == length);
  }
  // One thread runs the iterations in order.
  float *previous = result, *following = result + 1;
#pragma omp target teams distribute parallel for num_teams(1) thread_limit(1) map(result)
  for (int i = 0; i < LENGTH; i++)
    following[i] = previous[i] + 1;
  EXPECT_EQ(result[LENGTH], LENGTH + 1);
  return finish();
}
