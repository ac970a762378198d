// Device memory for the hand-written CUDA limits.
#pragma once
#include "bench.h"

#include <cstdio>
#include <cstdlib>

static void require(cudaError_t status) {
  if (status != cudaSuccess) {
    fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
    exit(2);
  }
}

template <class T> T *to_device(const T *host, long count) {
  T *device;
  require(cudaMalloc(&device, count * sizeof *device));
  require(cudaMemcpy(device, host, count * sizeof *device, cudaMemcpyHostToDevice));
  return device;
}

template <class T> T *from_device(const T *device, long count) {
  T *host = new T[count];
  require(cudaMemcpy(host, device, count * sizeof *device, cudaMemcpyDeviceToHost));
  return host;
}

// Like a target region, the measured one ends when its kernels have.
template <class Launch> void repeat_launch(Launch launch) {
  while (bench_repeat()) {
    launch();
    require(cudaStreamSynchronize(0));
  }
  require(cudaGetLastError());
}
