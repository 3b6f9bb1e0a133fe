// Comes before any header of Highway, so that every file is compiled for the same targets: AVX-512,
// AVX2 and SSE4 on x86, NEON on aarch64, and the portable fallback.
#pragma once

#define HWY_COMPILE_ALL_ATTAINABLE
// The fallback is SCALAR under every compiler. Most would get EMU128 instead, whose conversion to
// float turns an overflow or an infinity into a finite number.
#define HWY_BROKEN_EMU128 1
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

// Every aarch64 has NEON. If Highway may probe the processor, it compiles that target with the
// crypto extension, and g++ then cannot inline a vector's constructor into an implicit one.
#ifdef __aarch64__
#define TOOLCHAIN_MISS_SYS_AUXV_H
#endif
