// Four Lax-Friedrichs steps of isothermal gas in a periodic box. A step has a reduction for its length,
// six halo kernels and one update.
#include "solvers/grid.h"

static void update_halo(int side, double *u) {
  FOR_CELLS(1, side, u[AT(-1, 0)] = u[AT(side - 1, 0)]; u[AT(side, 0)] = u[HERE]);
  FOR_CELLS(side, 1, u[AT(0, -1)] = u[AT(0, side - 1)]; u[AT(0, side)] = u[HERE]);
}

#define ADVANCE(u, across, down)                                                                   \
  0.25 * ADD_NEIGHBOURS(u) - 0.5 * dt * (across(AT(0, 1)) - across(AT(0, -1)) + down(AT(1, 0)) - down(AT(-1, 0)))
#define FLUX_X(i) mx[i]
#define FLUX_Y(i) my[i]
#define FLUX_XX(i) (mx[i] * mx[i] / rho[i] + rho[i])
#define FLUX_XY(i) (mx[i] * my[i] / rho[i])
#define FLUX_YY(i) (my[i] * my[i] / rho[i] + rho[i])

// A state is the density and the two momenta.
static void take_step(int side, double **state, double **next) {
  double *rho = state[0], *mx = state[1], *my = state[2], speed = 0;
  double *next_rho = next[0], *next_mx = next[1], *next_my = next[2];
  MAX_CELLS(speed, speed = fmax(speed, 1 + (fabs(mx[HERE]) + fabs(my[HERE])) / rho[HERE]));
  double dt = 0.25 / speed;
  for (int field = 0; field < 3; field++)
    update_halo(side, state[field]);
  FOR_CELLS(side, side, next_rho[HERE] = ADVANCE(rho, FLUX_X, FLUX_Y);
            next_mx[HERE] = ADVANCE(mx, FLUX_XX, FLUX_XY); next_my[HERE] = ADVANCE(my, FLUX_XY, FLUX_YY));
}

void bench_main(long size) {
  const int side = get_side(size);
  double *host_noise = bench_values(count_with_halo(side), 1), *noise = to_device(host_noise, count_with_halo(side));
  double *rho = create_grid(side), *mx = create_grid(side), *my = create_grid(side), mass = 0;
  double *states[2][3] = {{rho, mx, my}, {create_grid(side), create_grid(side), create_grid(side)}};
  while (bench_repeat()) {
    FOR_CELLS(side, side, rho[HERE] = 16 + noise[HERE]; mx[HERE] = my[HERE] = 0);
    for (int step = 0; step < 4; step++)
      take_step(side, states[step % 2], states[1 - step % 2]);
    mass = 0;
    SUM_CELLS(mass, mass += rho[HERE]);
  }
  // The scheme conserves mass, and smooths the density.
  double expected_mass = 0, change = 0, *result = from_device(rho, count_with_halo(side));
  FOR_HOST_CELLS(side, side) {
    expected_mass += 16 + host_noise[HERE];
    change += fabs(result[HERE] - 16 - host_noise[HERE]);
  }
  bench_expect(fabs(mass - expected_mass) < 1e-9 * mass && change > side, 1);
}
