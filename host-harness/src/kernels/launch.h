// For each Rust kernel NAME, defines launch_NAME(shape, arguments), which runs it from OpenMP C with vectors
// as long as a warp.
#pragma once
#include <stdint.h>

struct rust_shape {
  uint32_t gangs[3], threads, shared_memory;
};

// A buffer's device address and length, or a number's bits.
struct rust_argument {
  void *address;
  uint64_t value;
};

// Arguments become the kernel's own parameters, which cost no transfer and no load from memory.
#define RUST_UNPACK(n)                                                                             \
  void *address##n = arguments[n].address;                                                         \
  uint64_t value##n = arguments[n].value;
#define RUST_CLAUSES(n) is_device_ptr(address##n) firstprivate(value##n)
#define RUST_REPACK(n) {address##n, value##n},
#define RUST_QUOTED_PRAGMA(...) _Pragma(#__VA_ARGS__)
#define RUST_PRAGMA(...) RUST_QUOTED_PRAGMA(__VA_ARGS__)

#ifndef _OPENMP
#define RUST_LAUNCH(function, name)
#else
#define RUST_LAUNCH(function, name)                                                                \
  static inline void function(struct rust_shape shape, const struct rust_argument *arguments) {    \
    PARAMETERS_OF_##name(RUST_UNPACK)                                                              \
    RUST_PRAGMA(omp target teams ompx_bare num_teams(shape.gangs[0], shape.gangs[1],               \
                shape.gangs[2]) thread_limit(shape.threads)                                        \
                ompx_dyn_cgroup_mem(shape.shared_memory) PARAMETERS_OF_##name(RUST_CLAUSES))       \
    {                                                                                              \
      struct rust_argument packed[] = {PARAMETERS_OF_##name(RUST_REPACK){0}};                      \
      devicertl_kernel_##name(0, packed);                                                          \
    }                                                                                              \
  }
#endif

#if defined __NVPTX__ || defined __AMDGCN__
#define RUST_BODY ;
#else
#define RUST_BODY { __builtin_trap(); }
#endif

#define RUST_KERNEL(name)                                                                          \
  void devicertl_kernel_##name(uint32_t lanes, const struct rust_argument *arguments) RUST_BODY    \
  RUST_LAUNCH(launch_##name, name)
