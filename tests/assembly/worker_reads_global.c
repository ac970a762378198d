// A worker reads through the vector cache what the initial thread wrote between two regions.
#pragma omp begin declare target
long value, copy;
__attribute__((noinline, optnone)) static void stay_generic(void) {}
#pragma omp end declare target

// CHECK: s_barrier

// LOADS: global_load_{{dwordx2|b64}}{{ }}
int main(void) {
#pragma omp target teams num_teams(1)
  for (int round = 0; round < 100; round++) {
    stay_generic();
    value = round;
#pragma omp parallel
    __atomic_fetch_add(&copy, value, __ATOMIC_RELAXED);
  }
}
