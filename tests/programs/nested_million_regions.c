// A million nested regions fit in a heap of 1 MiB, though each shares a local with its parent and
// some change a setting.
#include "check.h"
#include <devicertl.h>
DEVICERTL_HEAP_SIZE(1 << 20);
enum { THREADS = 128, EACH = 7813 };

int main(void) {
  long regions = 0;
#pragma omp target parallel num_threads(THREADS) reduction(+ : regions)
  for (int round = 0; round < EACH; round++) {
    int level = 0;
#pragma omp parallel num_threads(1)
    {
      if (round % 16 == 0)
        omp_set_num_threads(3);
      level = omp_get_level();
    }
    regions += level == 2;
  }
  EXPECT_EQ(regions, THREADS * EACH);
  return finish();
}
