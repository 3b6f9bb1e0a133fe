// The covariance of a Kalman filter that tracks a position and a velocity from measured positions.
// q is the variance that a step adds to the velocity, and r that of a measurement.

// P = F P F' + Q, where F = [1 dt; 0 1].
static void predict(float p[2][2], float dt, float q) {
  p[0][0] += dt * (p[0][1] + p[1][0] + dt * p[1][1]);
  p[0][1] += dt * p[1][1];
  p[1][0] += dt * p[1][1];
  p[1][1] += q;
}

// P = (I - K H) P, as textbooks first give it.
void plain(float p[2][2], float dt, float q, float r) {
  predict(p, dt, q);
  const float k0 = p[0][0] / (p[0][0] + r);
  const float k1 = p[1][0] / (p[0][0] + r);
  p[1][0] -= k1 * p[0][0];
  p[1][1] -= k1 * p[0][1];
  p[0][0] *= 1 - k0;
  p[0][1] *= 1 - k0;
}

// P = (I - K H) P (I - K H)' + K r K'. An error in the gain changes it only to second order.
void joseph(float p[2][2], float dt, float q, float r) {
  predict(p, dt, q);
  const float k[2] = {p[0][0] / (p[0][0] + r), p[1][0] / (p[0][0] + r)};
  const float ap[2][2] = {{(1 - k[0]) * p[0][0], (1 - k[0]) * p[0][1]},
                          {p[1][0] - k[1] * p[0][0], p[1][1] - k[1] * p[0][1]}};
  for (int i = 0; i < 2; ++i) {
    p[i][0] = ap[i][0] * (1 - k[0]) + k[i] * r * k[0];
    p[i][1] = ap[i][1] - ap[i][0] * k[1] + k[i] * r * k[1];
  }
}
