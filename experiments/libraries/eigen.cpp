// Eigen's operations. Quaternions are stored scalar last, and matrices column by column.
#include <Eigen/Geometry>
#include <Eigen/LU>

using Eigen::Matrix3f, Eigen::Matrix4f, Eigen::Quaternionf, Eigen::Vector3f, Eigen::Vector4f;

void inverse(const float m[16], float r[16]) { Matrix4f::Map(r) = Matrix4f(m).inverse(); }

void slerp(const float a[4], const float b[4], float t, float q[4]) {
  Vector4f::Map(q) = Quaternionf(a).slerp(t, Quaternionf(b)).coeffs();
}

void to_quat(const float m[9], float q[4]) { Vector4f::Map(q) = Quaternionf(Matrix3f(m)).coeffs(); }

void to_matrix(const float q[4], float m[9]) { Matrix3f::Map(m) = Quaternionf(q).matrix(); }

void rotate(const float q[4], const float v[3], float r[3]) {
  Vector3f::Map(r) = Quaternionf(q) * Vector3f(v);
}

void solve(const float a[9], const float b[3], float x[3]) {
  Vector3f::Map(x) = Matrix3f(a).partialPivLu().solve(Vector3f(b));
}
