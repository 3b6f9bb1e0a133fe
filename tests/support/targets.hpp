#pragma once

#include <boost/test/unit_test.hpp>

#include "ulpgauge/support/vector_target.hpp"

namespace ulpgauge::testing {

/// Runs `body` on each vector target that the machine has, and then goes back to the best.
template <class Body> void on_every_target(Body body) {
  struct Restorer {
    ~Restorer() { use_vector_target(""); }
  } const restorer;
  for (const std::string& target : vector_targets()) {
    use_vector_target(target);
    BOOST_TEST_REQUIRE(vector_target() == target);
    BOOST_TEST_CONTEXT("on " << target) { body(); }
  }
}

} // namespace ulpgauge::testing
