// Reads a double from the middle of another.
// devicertl-expect-failure: misaligned access: read of 8 bytes at offset 4
// devicertl-expect-failure: misaligned.c:8
int main(int count, char **arguments) {
  double values[2] = {0}, result;
  int offset = 4 * count;
#pragma omp target map(to : values) map(from : result)
  result = *(double *)((char *)values + offset);
  return result;
}
