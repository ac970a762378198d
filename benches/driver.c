// The host side of every microkernel: `PROGRAM SIZE` runs the measured region once and checks it.
// `PROGRAM SIZE twice` runs it twice, so that the second run has none of the set-up.
//
// `PROGRAM SIZE paced` lets another process interleave several programs. It prints `seconds:` when
// it is ready, answers each byte of input with that word and a batch of timings, and checks its
// result when the input ends. Where it finds NVIDIA's libcupti.so, it first prints `kernel seconds:` and
// the mean time that further runs of the region spend in kernels.
#include "bench.h"

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { BATCH_SAMPLES = 20 };
static const double BATCH_SECONDS = 0.05;

static int paced, run_count = 1;
static long checks;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}

// The start of CUPTI's record of a kernel.
typedef struct {
  uint32_t kind, unused[3];
  uint64_t start_nanoseconds, end_nanoseconds;
} KernelActivity;
enum { CONCURRENT_KERNEL = 10, TRACE_BYTES = 1 << 20, TRACED_RUNS = 5 };

static void *cupti;
static double kernel_seconds;
#define CALL_CUPTI(name, parameters, ...) ((int(*) parameters)dlsym(cupti, #name))(__VA_ARGS__)

static void provide_trace(void **buffer, size_t *size, size_t *max_record_count) {
  *buffer = malloc(*size = TRACE_BYTES);
  *max_record_count = 0;
}

static void read_trace(void *context, uint32_t stream, void *buffer, size_t size, size_t used_size) {
  KernelActivity *record = NULL;
  while (CALL_CUPTI(cuptiActivityGetNextRecord, (void *, size_t, void *), buffer, used_size, &record) == 0)
    if (record->kind == CONCURRENT_KERNEL)
      kernel_seconds += 1e-9 * (record->end_nanoseconds - record->start_nanoseconds);
  free(buffer);
}

// Tracing slows each launch, so it has runs of its own, after the timed ones.
static bool repeat_traced(void) {
  static int traced_count;
  if (traced_count == 0 &&
      (!(cupti = dlopen("libcupti.so", RTLD_NOW)) ||
       CALL_CUPTI(cuptiActivityRegisterCallbacks, (void *, void *), provide_trace, read_trace) ||
       CALL_CUPTI(cuptiActivityEnable, (int), CONCURRENT_KERNEL)))
    return false;
  if (traced_count++ < TRACED_RUNS)
    return true;
  CALL_CUPTI(cuptiActivityFlushAll, (int), 1);
  if (kernel_seconds > 0)
    printf("kernel seconds: %.9f\n", kernel_seconds / TRACED_RUNS);
  return false;
}

bool bench_repeat(void) {
  // Run 0 of a batch is not reported: it pays for loading the kernel and for taking over the GPU.
  static double seconds[1 + BATCH_SAMPLES], started, spent;
  static int runs, running;
  if (!paced)
    return run_count-- > 0;
  if (feof(stdin))
    return repeat_traced();
  if (running)
    spent += seconds[runs++] = now() - started;
  if (!running || runs > BATCH_SAMPLES || (runs > 1 && spent - seconds[0] > BATCH_SECONDS)) {
    printf("seconds:");
    for (int run = 1; run < runs; run++)
      printf(" %.9f", seconds[run]);
    printf("\n");
    fflush(stdout);
    spent = runs = 0;
    running = getchar() != EOF;
  }
  started = now();
  return running || repeat_traced();
}

static void *allocate(long count, size_t size) {
  void *memory = calloc(count, size);
  if (!memory) {
    fprintf(stderr, "no host memory for %ld elements\n", count);
    exit(2);
  }
  return memory;
}

static uint32_t scramble(long index, int seed) {
  uint64_t bits = (index + 1 + ((uint64_t)seed << 40)) * 0x9e3779b97f4a7c15u;
  return (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9u >> 32;
}

double *bench_values(long count, int seed) {
  double *values = allocate(count, sizeof *values);
  for (long i = 0; i < count; i++)
    values[i] = scramble(i, seed) % 16;
  return values;
}

int *bench_indices(long count, int limit, int seed) {
  int *indices = allocate(count, sizeof *indices);
  for (long i = 0; i < count; i++)
    indices[i] = scramble(i, seed) % limit;
  return indices;
}

double *bench_output(long count) {
  double *values = allocate(count, sizeof *values);
  for (long i = 0; i < count; i++)
    values[i] = -0.125;
  return values;
}

void bench_expect(double got, double want) {
  if (got != want) {
    fprintf(stderr, "wrong answer: value %ld is %.17g, not %.17g\n", checks, got, want);
    exit(1);
  }
  checks++;
}

int main(int argc, char **argv) {
  long size = argc > 1 ? atol(argv[1]) : 0;
  if (size < 1) {
    fprintf(stderr, "usage: %s SIZE [paced|twice]\n", argv[0]);
    return 2;
  }
  paced = argc > 2 && !strcmp(argv[2], "paced");
  run_count += argc > 2 && !strcmp(argv[2], "twice");
  bench_main(size);
  puts("ok");
}
