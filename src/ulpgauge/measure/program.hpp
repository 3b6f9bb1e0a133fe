// A program: a subject, its meaning and any criteria on one tape, for either tier to run.
#pragma once

#include <span>
#include <vector>

#include "ulpgauge/measure/criterion.hpp"

namespace ulpgauge {

struct Program {
  /// Nodes of `tape`. The term's value is deviation / unit, and the deviation is never negative.
  struct Term {
    Node deviation = 0;
    Node unit = 0;
    /// If one of these is not finite, the term is infinite and its deviation means nothing.
    std::vector<Node> watched;
  };
  struct Test {
    std::vector<Term> terms;
    /// The exact values that must exist for the sample to count. They include one that exists only
    /// where the kernel's loops end within their limit.
    std::vector<Node> required;
  };

  /// Its inputs are the kernel's, then those that its subject links, and then those that its
  /// reference links. Every node named here is among its outputs.
  Tape tape;
  std::vector<Node> computed;
  std::vector<Node> exact;
  /// One for each criterion.
  std::vector<Test> tests;
  /// The conditions of Signature::termination.
  std::vector<Node> termination;
};

Program link_program(const Kernel& kernel, std::span<const Criterion> criteria);

} // namespace ulpgauge
