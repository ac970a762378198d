// Maps one element too few.
// devicertl-expect-failure: out of bounds: write of 4 bytes at offset 396 of an allocation (396 bytes)
// devicertl-expect-failure: team 0, thread 99
// devicertl-expect-failure: out_of_bounds.c:9
int main(void) {
  int values[100], *first = values;
#pragma omp target parallel for num_threads(100) map(from : first[ : 99])
  for (int i = 0; i < 100; i++)
    first[i] = i;
  return values[0];
}
