// A floating-point reduction combines teams in an order that depends only on the grid. Team t adds to
// record t % 1024, and 32 lanes then fold the records. The host repeats that order here.
#include "check.h"
#include <math.h>
enum { TEAM_COUNT = 2500, RECORD_COUNT = 1024 };

static float get_term(int team) { return (team * 2654435761u % 1000003) / 7.0f - 71000; }

static float sum_in_order(int lane_count) {
  static float records[RECORD_COUNT];
  for (int team = 0; team < TEAM_COUNT; team++)
    records[team % RECORD_COUNT] = (team < RECORD_COUNT ? 0 : records[team % RECORD_COUNT]) + get_term(team);
  for (int record = lane_count; record < RECORD_COUNT; record++)
    records[record % lane_count] += records[record];
  for (int distance = 1; distance < lane_count; distance *= 2)
    for (int lane = 0; lane + distance < lane_count; lane += 2 * distance)
      records[lane] += records[lane + distance];
  return records[0];
}

int main(void) {
  static float terms[TEAM_COUNT];
  for (int team = 0; team < TEAM_COUNT; team++)
    terms[team] = get_term(team);
  float sum = 0;
#pragma omp target teams num_teams(TEAM_COUNT) thread_limit(64) reduction(+ : sum)
#pragma omp parallel reduction(+ : sum)
  if (omp_get_thread_num() == 0)
    sum += terms[omp_get_team_num()];
  EXPECT(sum == sum_in_order(32) || sum == sum_in_order(64));

  // Zeros of both signs compare equal, so only a rule makes the result the same in every run.
  double results[4];
  for (int launch = 0; launch < COUNT(results); launch++) {
    double largest = -1;
#pragma omp target teams num_teams(40) reduction(max : largest)
    largest = omp_get_team_num() % 2 ? 0.0 : -0.0;
    results[launch] = largest;
    EXPECT(largest == 0 && !signbit(largest) == !signbit(results[0]));
  }
  return finish();
}
