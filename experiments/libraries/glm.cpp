// GLM's operations. Quaternions are stored scalar last, and matrices column by column.
#include <cstring>

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

using glm::make_mat3, glm::make_mat4, glm::make_vec3;

// GLM's own order of storage depends on its version.
static glm::quat quat(const float q[4]) { return {q[3], q[0], q[1], q[2]}; }
static glm::vec4 parts(glm::quat q) { return {q.x, q.y, q.z, q.w}; }
template <class T> void store(float* to, const T& value) { std::memcpy(to, &value, sizeof value); }

void inverse(const float m[16], float r[16]) { store(r, glm::inverse(make_mat4(m))); }

void slerp(const float a[4], const float b[4], float t, float q[4]) {
  store(q, parts(glm::slerp(quat(a), quat(b), t)));
}

void to_quat(const float m[9], float q[4]) { store(q, parts(glm::quat_cast(make_mat3(m)))); }

void to_matrix(const float q[4], float m[9]) { store(m, glm::mat3_cast(quat(q))); }

void rotate(const float q[4], const float v[3], float r[3]) { store(r, quat(q) * make_vec3(v)); }

void look_at(const float eye[3], const float at[3], const float up[3], float m[16]) {
  store(m, glm::lookAt(make_vec3(eye), make_vec3(at), make_vec3(up)));
}

void solve(const float a[9], const float b[3], float x[3]) {
  store(x, glm::inverse(make_mat3(a)) * make_vec3(b));
}
