// cglm's operations. Quaternions are stored scalar last, and matrices column by column.
#define CGLM_ALL_UNALIGNED
#include <cglm/cglm.h>

void inverse(mat4 m, mat4 r) { glm_mat4_inv(m, r); }

void slerp(versor a, versor b, float t, versor q) { glm_quat_slerp(a, b, t, q); }

void to_quat(mat3 m, versor q) { glm_mat3_quat(m, q); }

void to_matrix(versor q, mat3 m) { glm_quat_mat3(q, m); }

void rotate(versor q, vec3 v, vec3 r) { glm_quat_rotatev(q, v, r); }

void look_at(vec3 eye, vec3 at, vec3 up, mat4 m) { glm_lookat(eye, at, up, m); }

void solve(mat3 a, vec3 b, vec3 x) {
  mat3 inverted;
  glm_mat3_inv(a, inverted);
  glm_mat3_mulv(inverted, b, x);
}
