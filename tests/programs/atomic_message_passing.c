// Threads of one team synchronize through atomics on the team's own variables, with no barrier. They
// are 64 apart, so neither waits for a lane of its own warp.
#include "check.h"

int main(void) {
  int received[2] = {0};
#pragma omp target map(tofrom : received)
  {
    int flag = 0, payload = 0;
#pragma omp parallel num_threads(65)
    if (omp_get_thread_num() == 64) {
      payload = 7;
#pragma omp atomic write release
      flag = 1;
    } else if (omp_get_thread_num() == 0) {
      for (int seen = 0; !seen;)
#pragma omp atomic read acquire
        seen = flag;
      received[0] = payload;
    }
  }
#pragma omp target map(tofrom : received)
  {
    int flag = 0, payload = 0;
#pragma omp parallel num_threads(65)
    if (omp_get_thread_num() == 64) {
      payload = 8;
      __atomic_fetch_add(&flag, 1, __ATOMIC_RELEASE);
    } else if (omp_get_thread_num() == 0) {
      while (!__atomic_fetch_add(&flag, 0, __ATOMIC_ACQUIRE)) {
      }
      received[1] = payload;
    }
  }
  EXPECT(received[0] == 7 && received[1] == 8);
  return finish();
}
