// Sums without a reduction, from one thread of each team.
// devicertl-expect-failure: data race: read of 4 bytes at offset 0 of an allocation (4 bytes)
// devicertl-expect-failure: nothing orders it after the write by team 0
// devicertl-expect-failure: race_global.c:10
int main(void) {
  int sum = 0;
#pragma omp target teams distribute num_teams(4) map(sum)
  for (int i = 1; i <= 4; i++)
    // Needs `reduction(+ : sum)`.
    sum += i;
  return sum != 10;
}
