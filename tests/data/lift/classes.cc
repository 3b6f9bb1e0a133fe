#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <numeric>
#include <stdexcept>
#include <vector>

namespace geo {
const double root = std::sqrt(2.0);
struct Plane {
  float normal[2], offset;
  float distance(const std::array<float, 2>& p) const;
};
float Plane::distance(const std::array<float, 2>& p) const {
  return std::inner_product(p.begin(), p.end(), normal, offset);
}
float norm(float x, float y) { return std::hypot(x, y); }
double norm(double x) { return std::abs(x) * root; }
} // namespace geo

struct Shape { virtual float area(float x) const { return x; } };
struct Square : Shape { float area(float x) const override { return x * x; } };
struct Counted { float value; Counted(const Counted& other) : value(other.value) {} };

float dispatched(float x) { Square s; const Shape& shape = s; return shape.area(x); }
float copied(Counted c, float& twice) { twice = c.value * 2; return std::clamp(c.value, 0.f, 1.f); }
std::complex<double> squared(std::complex<double> z) { return z * 2.0 + std::norm(z); }
double listed(double x) {
  static const double third = std::exp(1.0) / 3;
  if (x < -3) throw std::domain_error("too low");
  std::vector<double> v{x, third};
  v.push_back(x * x);
  return *std::max_element(v.begin(), v.end(), [](double a, double b) { return a < b; });
}
