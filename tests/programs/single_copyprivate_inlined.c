// The only `copyprivate` of a program, inlined into its kernel. There OpenMPOpt sees one store of
// the source's address, and must not take it for a store that every thread made.
#include "check.h"

int main(void) {
  long sum = 0, threads = 0;
#pragma omp target map(sum, threads)
  {
    long key = sum + 7;
#pragma omp parallel reduction(+ : sum, threads)
    {
      long copy = 0;
#pragma omp single copyprivate(copy)
      copy = key;
      sum += copy;
      threads++;
    }
  }
  EXPECT(threads > 1);
  EXPECT_EQ(sum, 7 * threads);
  return finish();
}
