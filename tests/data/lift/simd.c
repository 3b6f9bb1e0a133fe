#include <immintrin.h>

__m128 extremes(__m128 a, __m128 b) { return _mm_add_ps(_mm_min_ps(a, b), _mm_max_ss(_mm_max_ps(a, b), a)); }
__m128 least(__m128 a, __m128 b) { return _mm_min_ps(a, b); }
__m128 dot(__m128 a, __m128 b) { return _mm_sqrt_ps(_mm_dp_ps(a, b, 0x7b)); }
__m128d dot2(__m128d a, __m128d b) { return _mm_addsub_pd(_mm_dp_pd(a, b, 0x31), _mm_hsub_pd(a, b)); }
__m256 sums(__m256 a, __m256 b) { return _mm256_fmaddsub_ps(_mm256_hadd_ps(a, b), a, _mm256_fnmadd_ps(a, b, a)); }
__m128 masked(__m128 a, __m128 b) {
  __m128 m = _mm_and_ps(_mm_cmplt_ps(a, b), _mm_cmp_ps(a, _mm_setzero_ps(), _CMP_NEQ_UQ));
  return _mm_or_ps(_mm_and_ps(m, a), _mm_andnot_ps(m, _mm_mul_ps(b, b)));
}
__m128 blended(__m128 a, __m128 b) { return _mm_blendv_ps(_mm_floor_ps(a), _mm_insert_ps(a, b, 0x98), _mm_cmpge_ss(a, b)); }
__m128 flipped(__m128 a, __m128 b) {
  __m128 sign = _mm_castsi128_ps(_mm_slli_epi32(_mm_set1_epi32(1), 31));
  return _mm_sub_ps(_mm_xor_ps(a, _mm_and_ps(b, sign)), _mm_andnot_ps(sign, _mm_shuffle_ps(a, b, 0x1b)));
}
float counted(const float* p) {
  __m128 a = _mm_loadu_ps(p), b = _mm_movehl_ps(a, a);
  return _mm_movemask_ps(_mm_cmpgt_ps(a, _mm_set1_ps(1))) + _mm_comilt_ss(a, b) * 0.5f + _mm_ucomineq_ss(a, b) * 0.25f;
}
