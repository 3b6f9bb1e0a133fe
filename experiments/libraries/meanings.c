// Meanings that no built-in kernel has. They are read in real arithmetic.
#include <math.h>

// The rotation of q / norm(q): (w^2 - v.v) I + 2 v v' + 2 w [v]x, over q.q.
void to_matrix(const float q[4], float m[3][3]) {
  const float vv = q[0] * q[0] + q[1] * q[1] + q[2] * q[2];
  const float qq = vv + q[3] * q[3];
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3;
    const int k = (i + 2) % 3;
    m[i][i] = (q[3] * q[3] - vv + 2 * q[i] * q[i]) / qq;
    m[i][j] = 2 * (q[i] * q[j] + q[3] * q[k]) / qq;
    m[j][i] = 2 * (q[i] * q[j] - q[3] * q[k]) / qq;
  }
}

static float dot(const float a[3], const float b[3]) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void cross(const float a[3], const float b[3], float r[3]) {
  for (int i = 0; i < 3; ++i) {
    r[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
  }
}

// A right-handed view: the rows are the camera's axes, and it looks down its -z.
void look_at(const float eye[3], const float at[3], const float up[3], float m[4][4]) {
  float axes[3][3] = {[2] = {eye[0] - at[0], eye[1] - at[1], eye[2] - at[2]}};
  cross(up, axes[2], axes[0]);
  cross(axes[2], axes[0], axes[1]);
  for (int row = 0; row < 3; ++row) {
    const float length = sqrtf(dot(axes[row], axes[row]));
    for (int column = 0; column < 3; ++column) {
      m[column][row] = axes[row][column] / length;
    }
    m[3][row] = -dot(axes[row], eye) / length;
    m[row][3] = 0;
  }
  m[3][3] = 1;
}
