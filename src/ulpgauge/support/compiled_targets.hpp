// Comes before any header of Highway, so that every file is compiled for the same targets: on x86
// AVX-512, AVX2, SSE4 and the portable fallback.
#pragma once

#define HWY_COMPILE_ALL_ATTAINABLE
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
