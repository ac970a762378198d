// C++ in device code: objects in reductions and tasks, `new` and `delete`, virtual calls,
// function-local statics and global constructors.
#include "check.h"
#include <complex>
#include <cstdint>
#include <new>
enum { THREADS = 70 };

#pragma omp begin declare target
long alive, constructions;

struct Counted {
  long value;
  Counted(long value = 0) : value(value) { add(&alive, 1); }
  Counted(const Counted &other) : Counted(other.value) {}
  ~Counted() { add(&alive, -1); }
};

struct Shape {
  virtual long area() const = 0;
  virtual ~Shape() {}
};
struct Square : Shape {
  Counted side;
  Square(long side) : side(side) {}
  long area() const override { return side.value * side.value; }
};
struct alignas(256) Padded : Shape {
  long area() const override { return reinterpret_cast<uintptr_t>(this) % 256; }
};

struct Registered {
  long order = add(&constructions, 1) + 1;
};
Registered at_load;
#pragma omp end declare target

#pragma omp declare reduction(+ : std::complex<double> : omp_out += omp_in)

static void reduction_of_objects() {
  std::complex<double> sum(1, 1);
#pragma omp target teams distribute parallel for num_teams(3) thread_limit(THREADS) reduction(+ : sum)
  for (int i = 0; i < 300; i++)
    sum += std::complex<double>(i, -1);
  EXPECT_EQ(sum.real(), 1 + sum_below(300));
  EXPECT_EQ(sum.imag(), -299);
}

static void objects_in_tasks() {
  long seen = 0;
#pragma omp target map(seen)
  {
#pragma omp parallel num_threads(5)
    {
      Counted original(3);
#pragma omp task firstprivate(original)
      add(&seen, original.value++);
#pragma omp taskloop firstprivate(original) num_tasks(4)
      for (int i = 0; i < 4; i++)
        add(&seen, original.value++);
    }
    EXPECT_EQ(alive, 0);
  }
  EXPECT_EQ(seen, 5 * 5 * 3);
}

static void objects_on_the_heap() {
#pragma omp target parallel num_threads(THREADS)
  {
    long me = omp_get_thread_num();
    Shape *shape = me % 2 ? static_cast<Shape *>(new Square(me)) : new Padded;
    Counted *many = new Counted[me % 3];
    EXPECT_EQ(shape->area(), me % 2 ? me * me : 0);
    delete shape;
    delete[] many;
#pragma omp barrier
    EXPECT_EQ(alive, 0);
  }
}

static void constructed_once() {
#pragma omp target teams num_teams(2) thread_limit(THREADS)
#pragma omp parallel
  {
    EXPECT_EQ(at_load.order, 1);
// For NVIDIA, clang does not guard a local static against other threads.
#ifndef __NVPTX__
    static Registered on_first_use;
    EXPECT_EQ(on_first_use.order, 2);
#endif
  }
}

int main() {
  reduction_of_objects();
  objects_in_tasks();
  objects_on_the_heap();
  constructed_once();
  return finish();
}
