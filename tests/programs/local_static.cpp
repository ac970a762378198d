// One thread constructs a local static, and no thread uses it before that has ended.
#include "check.h"

struct Table {
  long entries[40];
  explicit Table(long *construction_count) {
    add(construction_count, 1);
    for (int i = 0; i < 40; i++)
      entries[i] = i + add(construction_count, 0);
  }
};

static long look_up_internal(long *construction_count) {
  static Table table(construction_count);
  return table.entries[39];
}

inline long look_up_inline(long *construction_count) {
  static Table table(construction_count);
  return table.entries[39];
}

int main() {
  long construction_counts[2] = {};
#pragma omp target teams distribute parallel for num_teams(3) map(tofrom : construction_counts)
  for (int i = 0; i < 400; i++) {
    EXPECT_EQ(look_up_internal(&construction_counts[0]), 40);
    EXPECT_EQ(look_up_inline(&construction_counts[1]), 40);
  }
  EXPECT(construction_counts[0] == 1 && construction_counts[1] == 1);
  return finish();
}
