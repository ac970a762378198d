// These write only through their arguments.
#pragma omp begin declare target
void set_value(int *address, int value) { *address = value; }
void set_five(long *address) { *address = 5; }
#pragma omp end declare target
