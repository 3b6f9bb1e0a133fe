// What a kernel's precondition adds to an experiment's [inputs]. Both throw InputError.
#pragma once

#include "ulpgauge/io/experiment/setting.hpp"
#include "ulpgauge/model/domain_builder.hpp"
#include "ulpgauge/study/trial.hpp"

namespace ulpgauge {

/// Gives the columns that [inputs] left out the ranges that the precondition allows, and adds a
/// note to the trial on those that are open.
Domain complete_domain(const Setting& inputs, DomainBuilder& builder, Trial& trial);

/// Narrows the box that proofs cover, and drops a precondition that no sample can fail.
void confine(const Setting& inputs, Problem& problem);

} // namespace ulpgauge
