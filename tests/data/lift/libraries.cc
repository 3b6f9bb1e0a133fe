#include <Eigen/Core>
#include <Eigen/LU>
#include <glm/gtc/quaternion.hpp>

Eigen::Matrix4f inverse(const Eigen::Matrix4f& m) { return m.inverse(); }
glm::quat to_quaternion(const glm::mat3& m) { return glm::quat_cast(m); }
