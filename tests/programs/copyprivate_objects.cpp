// copyprivate of arrays of objects, of a reference, and in many teams with a small heap.
#include "check.h"
#include <devicertl.h>
DEVICERTL_HEAP_SIZE(2 << 20);

struct Buffer {
  int storage[3] = {};
  int *data = storage;
  Buffer() = default;
  Buffer(const Buffer &other) { *this = other; }
  Buffer &operator=(const Buffer &other) {
    for (int i = 0; i < 3; i++)
      data[i] = other.data[i];
    return *this;
  }
};

OPAQUE static Buffer make_buffer() { return Buffer(); }

OPAQUE static void broadcast(Buffer &buffer, int value) {
#pragma omp single copyprivate(buffer)
  buffer.data[2] = value;
}

int main() {
#pragma omp target teams num_teams(20) thread_limit(64)
#pragma omp parallel
  {
    int team = omp_get_team_num(), number = -1, large[300] = {};
    Buffer buffers[2], returned = make_buffer();
#pragma omp single copyprivate(number, large, buffers, returned)
    number = large[299] = buffers[1].data[1] = returned.data[0] = team;
    EXPECT(number == team && large[299] == team && buffers[1].storage[1] == team && returned.storage[0] == team);
    broadcast(buffers[0], team + 1);
    EXPECT(buffers[0].data == buffers[0].storage && buffers[0].storage[2] == team + 1);
  }
  return finish();
}
