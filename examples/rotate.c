/* Rotates v by the unit quaternion q, which is stored x, y, z, w. */
void rotate(const float q[4], const float v[3], float r[3]) {
  const float t[3] = {2 * (q[1] * v[2] - q[2] * v[1]), 2 * (q[2] * v[0] - q[0] * v[2]),
                      2 * (q[0] * v[1] - q[1] * v[0])};
  for (int i = 0; i < 3; i++) {
    const int j = (i + 1) % 3, k = (i + 2) % 3;
    r[i] = v[i] + q[3] * t[i] + (q[j] * t[k] - q[k] * t[j]);
  }
}

/* Kahan's compensated sum. */
float sum(const float* x, int n) {
  float total = 0, lost = 0;
  for (int i = 0; i < n; i++) {
    const float term = x[i] - lost, next = total + term;
    lost = (next - total) - term;
    total = next;
  }
  return total;
}
