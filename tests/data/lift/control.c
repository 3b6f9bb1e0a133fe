#define _GNU_SOURCE
#include <assert.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int solve4(const float a[4][4], const float b[4], float x[4]) {
  float m[4][5];
  for (int i = 0; i < 4; i++) {
    memcpy(m[i], a[i], sizeof a[i]);
    m[i][4] = b[i];
  }
  for (int k = 0; k < 4; k++) {
    int p = k;
    for (int i = k + 1; i < 4; i++)
      if (fabsf(m[i][k]) > fabsf(m[p][k])) p = i;
    if (m[p][k] == 0) return 0;
    for (int j = 0; j < 5; j++) { float t = m[k][j]; m[k][j] = m[p][j]; m[p][j] = t; }
    for (int i = k + 1; i < 4; i++) {
      float f = m[i][k] / m[k][k];
      for (int j = k; j < 5; j++) m[i][j] -= f * m[k][j];
    }
  }
  for (int i = 3; i >= 0; i--) {
    float s = m[i][4];
    for (int j = i + 1; j < 4; j++) s -= m[i][j] * x[j];
    x[i] = s / m[i][i];
  }
  return 1;
}

double permuted_determinant(double* a, int n) {
  double* row[8];
  double d = 1;
  for (int i = 0; i < n; i++) row[i] = a + n * i;
  for (int k = 0; k < n; k++) {
    int p = k;
    for (int i = k + 1; i < n; i++)
      if (fabs(row[i][k]) > fabs(row[p][k])) p = i;
    if (p != k) { double* t = row[p]; row[p] = row[k]; row[k] = t; d = -d; }
    d *= row[k][k];
    for (int i = k + 1; i < n; i++)
      for (int j = n - 1; j > k; j--) row[i][j] -= row[i][k] / row[k][k] * row[k][j];
  }
  return d;
}

void clamps(float v[40]) {
  for (int i = 0; i < 40; i++) {
    if (v[i] > 1) v[i] = 1;
    if (v[i] < -1) v[i] = -1;
  }
}

void sorted(float v[5]) {
  for (int i = 1; i < 5; i++)
    for (int j = i; j > 0 && v[j] < v[j - 1]; j--) { float t = v[j]; v[j] = v[j - 1]; v[j - 1] = t; }
}

float least(const float* v) {
  float best = INFINITY;
  for (int i = 0; i < 20; i++) if (v[i] < best) best = v[i];
  return best;
}

double halvings(double x) {
  int count = 0;
  while (x > 1) { x /= 2; count++; }
  return x + count;
}

double newton(double x) {
  double y = 1;
  for (int i = 0; i < 100; i++) {
    double next = (y + x / y) / 2;
    if (fabs(next - y) < 1e-9) break;
    y = next;
  }
  return y;
}

float stepped(float x) { for (float t = 0; t < 200; t += 0.5f) x += t; return x; }
float tangled(float x) {
  int turns = 0;
  if (x > 0) goto inside;
  while (turns < 3) { x *= 3; inside: x -= 1; turns++; }
  return x;
}
float guarded_root(float x, float y) { return x > 0 && sqrtf(x) > y ? logf(x) : y; }
float asserted(float x) { assert(x > 0); return sqrtf(x); }

float interpolated(float x) {
  static const float table[5] = {0, 0.3f, 0.7f, 0.9f, 1};
  int i = (int)x;
  if (i < 0) i = 0;
  if (i > 3) i = 3;
  return table[i] + (x - i) * (table[i + 1] - table[i]);
}
double quadrant(double x) {
  long k = lrint(x * 3);
  switch (k & 3) {
  case 0: return x - k;
  case 1: return ldexp(x, (int)(k % 5));
  default: return k / 3 + (k >> 1) + (unsigned char)k + (k & 6) + abs((int)k);
  }
}

static uint32_t bits(float x) { union { float f; uint32_t u; } v = {x}; return v.u; }
static float from(uint32_t u) { float x; memcpy(&x, &u, 4); return x; }
void signs(float x, float y, float r[7]) {
  r[0] = from(bits(x) & 0x7fffffff);
  r[1] = from(bits(x) ^ 0x80000000);
  r[2] = from(bits(x) | 0x80000000);
  r[3] = from((bits(x) & 0x7fffffff) | (bits(y) & 0x80000000));
  r[4] = from(bits(x) ^ (bits(y) & 0x80000000));
  r[5] = signbit(x) ? 1 : (bits(y) >> 31) + 2;
  uint64_t both = (uint64_t)bits(x) << 32 | bits(y);
  r[6] = from(both >> 32) - from((uint32_t)both);
}
void classes(float x, float y, float r[12]) {
  r[0] = isnan(x); r[1] = isinf(x); r[2] = isfinite(x); r[3] = isnormal(x); r[4] = fpclassify(x);
  r[5] = isunordered(x, y); r[6] = islessgreater(x, y); r[7] = !(x <= y); r[8] = x != x;
  r[9] = fminf(x, y); r[10] = fmaxf(x, 0); r[11] = x >= -INFINITY;
}
void library(float x, double y, double r[10]) {
  float s, c, whole;
  sincosf(x, &s, &c);
  r[0] = s - c; r[1] = modff(x, &whole); r[2] = whole; r[3] = atan2(x, y); r[4] = powf(x, y);
  r[5] = fmod(y, x); r[6] = rint(y) + roundf(x); r[7] = hypot(x, y); r[8] = fma(x, y, 1);
  r[9] = sqrtl((long double)y * x + 0.1L);
}
float halves(float x, float y) { _Float16 h = x; return (_Float16)(h * (_Float16)y); }

typedef struct { double dt; float q[2]; struct { float x, y; } at; int n; bool on; const float* gain; } state;
typedef struct { float x, y, z; } vec;
typedef struct { double m[3]; } big;
void step(state* s) { for (int i = 0; s->on && i < s->n - 3; i++) s->q[i] += s->dt * s->at.y * s->gain[1]; }
vec scaled(vec v, float k) { return (vec){v.x * k, v.y * k, v.z * k}; }
big doubled(big b) { for (int i = 0; i < 3; i++) b.m[i] *= 2; return b; }
float spread(const vec* p) { return p[1].x - p[0].x + p[1].z; }
float clashing(float A, const float* a, float a1, float out) { return A + a[0] + a[1] + a1 + out; }
float on_heap(float x, int n) {
  float* v = calloc(n, sizeof *v);
  for (int i = 1; i < n; i++) v[i] = v[i - 1] * x + 1;
  v = realloc(v, (n + 1) * sizeof *v);
  v[n] = x;
  x = v[n - 1] * v[n];
  free(v);
  return x;
}
