#include <math.h>
#include <string.h>
#include "mahony.h"
#define KP 2.0f
#define KI 0.005f
#define TAU 0.05f
static float inv_sqrt(float x) { return 1 / sqrtf(x); }
void ahrs_step(ahrs_t *s, const float gyro[3], const float acc[3], float dt) {
  float g[3] = {gyro[0], gyro[1], gyro[2]}, *q = s->q, *a = s->acc_lp;
  float alpha = 1.0f - expf(-dt / TAU);
  for (int i = 0; i < 3; i++) a[i] += alpha * (acc[i] - a[i]);
  float n = sqrtf(a[0] * a[0] + a[1] * a[1] + a[2] * a[2]);
  if (n > 4.9f && n < 14.7f) {
    float ax = a[0] / n, ay = a[1] / n, az = a[2] / n;
    float vx = q[1] * q[3] - q[0] * q[2], vy = q[0] * q[1] + q[2] * q[3], vz = q[0] * q[0] - 0.5f + q[3] * q[3];
    float e[3] = {ay * vz - az * vy, az * vx - ax * vz, ax * vy - ay * vx};
    for (int i = 0; i < 3; i++) {
      s->bias[i] += KI * e[i] * dt;
      if (s->bias[i] > 0.1f) s->bias[i] = 0.1f;
      if (s->bias[i] < -0.1f) s->bias[i] = -0.1f;
      g[i] += s->bias[i] + KP * e[i];
    }
  }
  for (int i = 0; i < 3; i++) g[i] *= 0.5f * dt;
  float a0 = q[0], b = q[1], c = q[2], d = q[3];
  q[0] += -b * g[0] - c * g[1] - d * g[2];
  q[1] += a0 * g[0] + c * g[2] - d * g[1];
  q[2] += a0 * g[1] - b * g[2] + d * g[0];
  q[3] += a0 * g[2] + b * g[1] - c * g[0];
  float r = inv_sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
  for (int i = 0; i < 4; i++) q[i] *= r;
}
