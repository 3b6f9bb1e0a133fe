// The Lorenz system with its usual parameters, advanced in place by one RK4 step.

static void field(const double x[3], double rate[3]) {
  rate[0] = 10 * (x[1] - x[0]);
  rate[1] = x[0] * (28 - x[2]) - x[1];
  rate[2] = x[0] * x[1] - 8.0 / 3 * x[2];
}

void lorenz(double x[3], double dt) {
  double k1[3], k2[3], k3[3], k4[3], at[3];
  field(x, k1);
  for (int i = 0; i < 3; ++i) at[i] = x[i] + 0.5 * dt * k1[i];
  field(at, k2);
  for (int i = 0; i < 3; ++i) at[i] = x[i] + 0.5 * dt * k2[i];
  field(at, k3);
  for (int i = 0; i < 3; ++i) at[i] = x[i] + dt * k3[i];
  field(at, k4);
  for (int i = 0; i < 3; ++i) x[i] += dt / 6 * (k1[i] + 2 * k2[i] + 2 * k3[i] + k4[i]);
}
