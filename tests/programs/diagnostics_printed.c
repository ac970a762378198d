// `printf` and a warning from the `error` directive reach the user, from serial code and from
// many lanes at once, and the kernel goes on.
// devicertl-expect-output: plain text
// devicertl-expect-output: -7 4000000000 123456789012 ff 2.50 1.0e+10 x [  pad] 100%
// devicertl-expect-output: a string made on the device: abc
// devicertl-expect-output: thread 0 of team 0
// devicertl-expect-output: thread 1 of team 1
// devicertl-expect-output: thread 69 of team 1
// devicertl-expect-output: a long line ends after its padding
// devicertl-expect-output: mind the gap
#include "check.h"

int main(void) {
  long after = 0;
#pragma omp target map(after)
  {
    char made[] = {'a' + after, 'b', 'c', 0};
    printf("plain text\n");
    printf("%d %u %ld %x %.2f %.1e %c [%5s] 100%%\n", -7, 4000000000u, 123456789012, 255, 2.5, 1e10,
           'x', "pad");
    printf("a string made on the device: %s\n", made);
    printf("%600s ends after its padding\n", "a long line");
#pragma omp error at(execution) severity(warning) message("mind the gap")
    after++;
  }
#pragma omp target teams num_teams(2) thread_limit(70) map(after)
#pragma omp parallel num_threads(70)
  {
    int me = omp_get_thread_num();
    if (me < 3 || me > 66)
      printf("thread %d of team %d\n", me, omp_get_team_num());
    add(&after, 1);
  }
  EXPECT_EQ(after, 141);
  return finish();
}
