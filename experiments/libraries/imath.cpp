// Imath's operations. Quaternions are stored scalar last. Imath stores rows and multiplies row
// vectors, which puts the same numbers in memory as columns do for the other libraries.
#include <cstring>

#include <Imath/ImathMatrixAlgo.h>

using Imath::M33f, Imath::M44f, Imath::Quatf, Imath::V3f, Imath::V4f;

static V3f vec(const float v[3]) { return {v[0], v[1], v[2]}; }
static Quatf quat(const float q[4]) { return {q[3], vec(q)}; }
static V4f parts(Quatf q) { return {q.v.x, q.v.y, q.v.z, q.r}; }
template <class T> void store(float* to, const T& value) { std::memcpy(to, &value, sizeof value); }

void inverse(const float m[4][4], float r[16]) { store(r, M44f(m).inverse()); }

void slerp(const float a[4], const float b[4], float t, float q[4]) {
  store(q, parts(slerpShortestArc(quat(a), quat(b), t)));
}

void to_quat(const float m[3][3], float q[4]) {
  store(q, parts(extractQuat(M44f(M33f(m), V3f(0)))));
}

void to_matrix(const float q[4], float m[9]) { store(m, quat(q).toMatrix33()); }

void rotate(const float q[4], const float v[3], float r[3]) { store(r, vec(v) * quat(q)); }

// Imath gives the camera's axes, and the view matrix is the inverse of that frame.
void look_at(const float eye[3], const float at[3], const float up[3], float m[16]) {
  M44f axes;
  alignZAxisWithTargetDir(axes, vec(eye) - vec(at), vec(up));
  store(m, axes.transposed().translate(-vec(eye)));
}

void solve(const float a[3][3], const float b[3], float x[3]) {
  store(x, vec(b) * M33f(a).inverse());
}
