// Comes before any header of Highway, so that every file is compiled for the same targets: on x86
// AVX-512, AVX2, SSE4 and the portable fallback.
#pragma once

#define HWY_COMPILE_ALL_ATTAINABLE
// The fallback is SCALAR under every compiler. Most would get EMU128 instead, whose conversion to
// float turns an overflow or an infinity into a finite number.
#define HWY_BROKEN_EMU128 1
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
