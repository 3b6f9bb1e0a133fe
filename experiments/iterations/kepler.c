// A planet around a fixed sun, in units where GM = 1. Each function advances it by dt, in place.
#include <math.h>

static void gravity(const double x[2], double a[2]) {
  const double r2 = x[0] * x[0] + x[1] * x[1];
  const double r3 = r2 * sqrt(r2);
  a[0] = -x[0] / r3;
  a[1] = -x[1] / r3;
}

// Drift, kick, drift.
void leapfrog(double x[2], double v[2], double dt) {
  double a[2];
  for (int i = 0; i < 2; ++i) x[i] += 0.5 * dt * v[i];
  gravity(x, a);
  for (int i = 0; i < 2; ++i) v[i] += dt * a[i];
  for (int i = 0; i < 2; ++i) x[i] += 0.5 * dt * v[i];
}

void rk4(double x[2], double v[2], double dt) {
  const double node[4] = {0, 0.5, 0.5, 1};
  double dx[4][2], dv[4][2];
  for (int stage = 0; stage < 4; ++stage) {
    double at[2];
    for (int i = 0; i < 2; ++i) {
      at[i] = stage == 0 ? x[i] : x[i] + node[stage] * dt * dx[stage - 1][i];
      dx[stage][i] = stage == 0 ? v[i] : v[i] + node[stage] * dt * dv[stage - 1][i];
    }
    gravity(at, dv[stage]);
  }
  for (int i = 0; i < 2; ++i) {
    x[i] += dt / 6 * (dx[0][i] + 2 * dx[1][i] + 2 * dx[2][i] + dx[3][i]);
    v[i] += dt / 6 * (dv[0][i] + 2 * dv[1][i] + 2 * dv[2][i] + dv[3][i]);
  }
}
