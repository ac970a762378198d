// The lanes take turns at a loop around omp_test_lock, and what the lock protects is read through the
// vector cache, which the acquire invalidates.
#include <omp.h>

#pragma omp begin declare target
omp_lock_t lock;
int counter;
#pragma omp end declare target

// The lowest lane that has not had its turn is the only one active at the lock.
// CHECK: {{s_ff1_i32_b64|s_ctz_i32_b64}} [[TURN:s[0-9]+]],
// CHECK: v_cmp_eq_u32_e32 {{vcc|vcc_lo}}, [[TURN]],
// CHECK: s_and_saveexec
// CHECK: global_atomic_cmpswap
// CHECK: {{buffer_wbinvl1_vol|buffer_inv|buffer_gl0_inv|global_inv}}

// LOADS-NOT: s_load_{{dword|b32}}{{ }}
// LOADS: global_load_{{dword|b32}}{{ }}
// LOADS-NOT: s_load_{{dword|b32}}{{ }}
int main(void) {
#pragma omp target parallel
  for (int done = 0; !done;)
    if (omp_test_lock(&lock)) {
      counter++;
      omp_unset_lock(&lock);
      done = 1;
    }
}
