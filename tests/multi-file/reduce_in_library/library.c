long add_squares(const long *values, int count) {
  long sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < count; i++)
    sum += values[i] * values[i];
  return sum;
}
