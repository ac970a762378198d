// The limit for per_row/matvec.c, with a warp for each row.
#include "device.h"

const int columns = 300;

__global__ void multiply(int rows, const double *a, const double *x, double *y) {
  int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row >= rows)
    return;
  double sum = 0;
  for (int column = threadIdx.x; column < columns; column += 32)
    sum += a[row * columns + column] * x[column];
  for (int distance = 16; distance > 0; distance /= 2)
    sum += __shfl_down_sync(~0u, sum, distance);
  if (threadIdx.x == 0)
    y[row] = sum;
}

void bench_main(long size) {
  int rows = size;
  double *a = bench_values(rows * columns, 1), *x = bench_values(columns, 2);
  double *device_a = to_device(a, rows * columns), *device_x = to_device(x, columns);
  double *y = to_device(bench_output(rows), rows);
  repeat_launch([&] { multiply<<<(rows + 3) / 4, dim3(32, 4)>>>(rows, device_a, device_x, y); });
  y = from_device(y, rows);
  for (int i = 0; i < rows * columns; i++)
    y[i / columns] -= a[i] * x[i % columns];
  for (int row = 0; row < rows; row++)
    bench_expect(y[row], 0);
}
