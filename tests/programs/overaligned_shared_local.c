// A local that other threads can reach keeps its alignment.
#include "check.h"
#include <stdint.h>

typedef struct {
  _Alignas(128) int values[3];
} Line;

int main(void) {
  uintptr_t addresses[2];
#pragma omp target teams num_teams(1) map(from : addresses)
  {
    char before = 1;
    Line line;
    _Alignas(64) int number = 2;
    stay_generic();
#pragma omp parallel num_threads(1)
    {
      line.values[0] = before + number;
      addresses[0] = (uintptr_t)&line, addresses[1] = (uintptr_t)&number;
    }
    EXPECT_EQ(line.values[0], 3);
  }
  EXPECT(addresses[0] % 128 == 0 && addresses[1] % 64 == 0);
  return finish();
}
