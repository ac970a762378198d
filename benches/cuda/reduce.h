// One CUB reduction as the measured region.
#pragma once
#include "device.h"

#include <cub/device/device_reduce.cuh>

// Like a `reduction` clause, the region ends with the result on the host.
template <class Result, class Input, class Combine>
Result repeat_reduction(Input input, int count, Combine combine) {
  Result result, *device_result;
  void *scratch = nullptr;
  size_t scratch_size = 0;
  require(cudaMalloc(&device_result, sizeof result));
  auto reduce = [&] {
    require(cub::DeviceReduce::Reduce(scratch, scratch_size, input, device_result, count, combine,
                                      Result{}));
  };
  reduce(); // With no scratch memory, CUB only says how much it needs.
  require(cudaMalloc(&scratch, scratch_size));
  while (bench_repeat()) {
    reduce();
    require(cudaMemcpy(&result, device_result, sizeof result, cudaMemcpyDeviceToHost));
  }
  return result;
}
