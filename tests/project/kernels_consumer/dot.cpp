#include <ulpgauge/api/assert.hpp>
#include <ulpgauge/kernels/linear.hpp>

int main() {
  const ulpgauge::Vec3<float> v{1, 2, 3};
  return ulpgauge::within_ulps(ulpgauge::dot(v, v), 14, 0, 1) ? 0 : 1;
}
