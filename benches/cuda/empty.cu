// The limit for floor/empty.c.
#include "device.h"

__global__ void do_nothing() {}

void bench_main(long size) {
  repeat_launch([] { do_nothing<<<1, 1>>>(); });
}
