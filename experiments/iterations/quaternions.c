// An attitude q that is turned by the same rotation at every step.
#include <math.h>

typedef struct {
  float w, x, y, z;
} Quat;

static Quat product(Quat a, Quat b) {
  return (Quat){a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
                a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w};
}

void turn(Quat* q, Quat by) { *q = product(*q, by); }

void turn_and_normalise(Quat* q, Quat by) {
  const Quat p = product(*q, by);
  const float length = sqrtf(p.w * p.w + p.x * p.x + p.y * p.y + p.z * p.z);
  *q = (Quat){p.w / length, p.x / length, p.y / length, p.z / length};
}
