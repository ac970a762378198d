// The loops of solvers/grid.h. The host waits only for a reduction's result.
#pragma once
#include "device.h"

#include <cub/device/device_reduce.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

template <class Body> struct Cell {
  int columns;
  Body body;
  __device__ double operator()(int i) const { return body(1 + i / columns, 1 + i % columns); }
};

template <class Body> __global__ void visit_cells(int count, Cell<Body> cell) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    cell(i);
}

template <class Body> void launch_cells(int rows, int columns, Body body) {
  visit_cells<<<(rows * columns + 255) / 256, 256>>>(rows * columns, Cell<Body>{columns, body});
}

template <class Combine, class Body> double reduce_cells(int side, Combine combine, Body body) {
  const long scratch_count = 1 << 16;
  static double *scratch = to_device(bench_output(scratch_count + 1), scratch_count + 1);
  size_t scratch_size = scratch_count * sizeof *scratch;
  thrust::transform_iterator<Cell<Body>, thrust::counting_iterator<int>, double, double> values(
      thrust::counting_iterator<int>(0), Cell<Body>{side, body});
  double result, *device_result = scratch + scratch_count;
  require(cub::DeviceReduce::Reduce(scratch, scratch_size, values, device_result, side * side, combine, 0.0));
  require(cudaMemcpy(&result, device_result, sizeof result, cudaMemcpyDeviceToHost));
  return result;
}

#define BODY(result, ...)                                                                          \
  [=] __device__(int row, int column) -> double {                                                  \
    double result = 0;                                                                             \
    __VA_ARGS__;                                                                                   \
    return result;                                                                                 \
  }
#define FOR_CELLS(rows, columns, ...) launch_cells(rows, columns, BODY(unused, __VA_ARGS__))
#define SUM_CELLS(result, ...) result = reduce_cells(side, cuda::std::plus<>{}, BODY(result, __VA_ARGS__))
#define MAX_CELLS(result, ...) result = reduce_cells(side, cuda::maximum<>{}, BODY(result, __VA_ARGS__))
