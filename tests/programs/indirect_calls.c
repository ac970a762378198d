// A host pointer to an `indirect` function leads to its device version, and a pointer taken on the
// device to itself. Our compiler pass adds the look-up; without it, programs call it themselves.
#include "check.h"

typedef int function(int);
#if defined(__NVPTX__) || defined(__AMDGCN__)
function *__llvm_omp_indirect_call_lookup(function *);
#else
#define __llvm_omp_indirect_call_lookup(pointer) (pointer)
#endif

int twice(int x) { return 2 * x; }
int square(int x) { return x * x; }
int negated(int x) { return -x; }
int successor(int x) { return x + 1; }
#pragma omp declare target to(twice, square, negated, successor) indirect

int main(void) {
  int (*from_host[])(int) = {square, negated, successor, twice};
  int got[2][40];
#pragma omp target parallel for map(to : from_host) map(from : got)
  for (int i = 0; i < 40; i++) {
    int (*volatile from_device)(int) = i % 2 ? twice : square;
    got[0][i] = i < 20 ? from_host[i % 4](i) : __llvm_omp_indirect_call_lookup(from_host[i % 4])(i);
    got[1][i] = from_device(i);
  }
  for (int i = 0; i < 40; i++) {
    EXPECT_EQ(got[0][i], from_host[i % 4](i));
    EXPECT_EQ(got[1][i], i % 2 ? 2 * i : i * i);
  }
  return finish();
}
