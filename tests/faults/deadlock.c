// Waits for a flag that nobody raises.
// devicertl-expect-failure: deadlock in kernel
// devicertl-expect-failure: team 0, warps 0 to
// devicertl-expect-failure: deadlock.c:
int main(void) {
  int flag = 0;
#pragma omp target parallel num_threads(128) map(flag)
  for (int seen = 0; !seen;) {
    // The host would have to set it, and cannot while the kernel runs.
#pragma omp atomic read
    seen = flag;
  }
}
