// The catalogue's force_at_site as a user's function, for source_bench.cpp to lift.
#include "ulpgauge/kernels/frames/mrp.hpp"

extern "C" void lifted(const double* s, const double* f, double* r) {
  const auto force = ulpgauge::force_at_site<double>({s[0], s[1], s[2]}, {f[0], f[1], f[2]});
  for (unsigned k = 0; k < 3; ++k) {
    r[k] = force[k];
  }
}
