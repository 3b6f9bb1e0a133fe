// A rigid spacecraft that a PD controller turns to a target attitude, with wheels that saturate.
// Quaternions are scalar first. The rate w is in the body's principal axes.
#include <math.h>

typedef struct {
  float kp, kd, max_torque;
} Gains;

static void multiply(const float a[4], const float b[4], float r[4]) {
  r[0] = a[0] * b[0] - a[1] * b[1] - a[2] * b[2] - a[3] * b[3];
  r[1] = a[0] * b[1] + a[1] * b[0] + a[2] * b[3] - a[3] * b[2];
  r[2] = a[0] * b[2] - a[1] * b[3] + a[2] * b[0] + a[3] * b[1];
  r[3] = a[0] * b[3] + a[1] * b[2] - a[2] * b[1] + a[3] * b[0];
}

static void control(const float q[4], const float w[3], const float target[4], Gains gains,
                    float torque[3]) {
  const float inverse[4] = {target[0], -target[1], -target[2], -target[3]};
  float error[4];
  multiply(inverse, q, error);
  // Turn the short way round.
  const float kp = error[0] < 0 ? -gains.kp : gains.kp;
  for (int i = 0; i < 3; ++i) {
    const float wanted = -kp * error[i + 1] - gains.kd * w[i];
    torque[i] = fminf(fmaxf(wanted, -gains.max_torque), gains.max_torque);
  }
}

// One period of the controller, with a semi-implicit Euler step of the body.
void fly(float q[4], float w[3], const float target[4], const float inertia[3], Gains gains,
         float dt) {
  float torque[3], change[3];
  control(q, w, target, gains, torque);
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3, k = (i + 2) % 3;
    change[i] = dt * (torque[i] + (inertia[j] - inertia[k]) * w[j] * w[k]) / inertia[i];
  }
  float turn[4] = {1}, next[4];
  for (int i = 0; i < 3; ++i) {
    w[i] += change[i];
    turn[i + 1] = 0.5f * dt * w[i];
  }
  multiply(q, turn, next);
  const float length =
      sqrtf(next[0] * next[0] + next[1] * next[1] + next[2] * next[2] + next[3] * next[3]);
  for (int i = 0; i < 4; ++i) q[i] = next[i] / length;
}
