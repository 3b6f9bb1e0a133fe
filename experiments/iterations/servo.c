// A pendulum that a PD controller holds near a target angle, with a torque that saturates.
#include <math.h>

void servo(float* angle, float* rate, float target, float kp, float kd, float dt) {
  float torque = kp * (target - *angle) - kd * *rate;
  if (torque > 1) torque = 1;
  if (torque < -1) torque = -1;
  *rate += dt * (torque - 0.3f * sinf(*angle));
  *angle += dt * *rate;
}
