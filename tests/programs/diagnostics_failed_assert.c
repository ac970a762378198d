// A failed `assert` names its file and condition, and stops the program.
// devicertl-expect-failure: i != forbidden
// devicertl-expect-output: diagnostics_failed_assert.c
#include <assert.h>
#include <stdio.h>

int main(void) {
  int forbidden = 67;
#pragma omp target parallel for
  for (int i = 0; i < 100; i++)
    assert(i != forbidden);
  puts("survived");
}
