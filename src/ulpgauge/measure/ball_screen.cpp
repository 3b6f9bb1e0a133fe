// Not written yet.
#include "ulpgauge/measure/screen.hpp"

namespace ulpgauge {

std::unique_ptr<Screen> make_ball_screen(const Kernel&, const Format&, std::span<const Criterion>) {
  return {};
}

} // namespace ulpgauge
