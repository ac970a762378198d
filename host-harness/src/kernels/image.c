// Device code, without OpenMP. For each Rust kernel NAME, defines the kernels warp_NAME, whose vectors are as
// long as a warp, and short_NAME. Each parameter takes 8 bytes.
#include "rust_kernels.h"

#define EXPORTED __attribute__((used, visibility("protected")))
#define RUST_PARAMETERS(n) , void *address##n, uint64_t value##n
#define DEFINE_KERNEL(kernel, name, lanes)                                                         \
  EXPORTED __attribute__((device_kernel))                                                          \
  void kernel(uint64_t vector_length PARAMETERS_OF_##name(RUST_PARAMETERS)) {                      \
    struct rust_argument packed[] = {PARAMETERS_OF_##name(RUST_REPACK){0}};                        \
    devicertl_kernel_##name(lanes, packed);                                                        \
  }
#define DEFINE_KERNELS(name) DEFINE_KERNEL(warp_##name, name, 0) DEFINE_KERNEL(short_##name, name, vector_length)

EACH_RUST_KERNEL(DEFINE_KERNELS)

// The session sets it, and the runtime then reports a failure there.
EXPORTED char *devicertl_session_report;
char **const __devicertl_failure_report = &devicertl_session_report;
