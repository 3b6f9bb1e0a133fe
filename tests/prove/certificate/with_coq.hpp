#pragma once

#include "support/harness.hpp"
#include "ulpgauge/prove/certificate/coq.hpp"
#include "ulpgauge/subjects/source/lift.hpp"

namespace ulpgauge::testing {

inline boost::unit_test::precondition needs_coq_interval() {
  return boost::unit_test::precondition([](boost::unit_test::test_unit_id /*test*/) {
    boost::test_tools::assertion_result found =
        Scratch().shell("test -d \"$(coqc -where)/user-contrib/Interval\"").code == 0;
    found.message() << "Coq Interval is not installed";
    return found;
  });
}

/// It shares its compiled checker with the program.
inline const certificate::Coq& shared_coq() {
  static const certificate::Coq coq(source::cache_folder() / "coq");
  return coq;
}

} // namespace ulpgauge::testing
