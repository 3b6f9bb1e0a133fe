// A filter with two poles, in direct form. s holds the last two outputs, and x is the sample.
void biquad(float s[2], float x, float b0, float a1, float a2) {
  const float y = b0 * x - a1 * s[0] - a2 * s[1];
  s[1] = s[0];
  s[0] = y;
}
