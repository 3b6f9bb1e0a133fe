#include "ulpgauge/kernels/frames/force_at_site_module.hpp"
#include "ulpgauge/kernels/frames/mrp.hpp"
#include "ulpgauge/subjects/formulas/formulas.hpp"

namespace ulpgauge {
namespace {

constexpr const char* mrp_conventions =
    "s holds the modified Rodrigues parameters of the site relative to the inertial frame, and "
    "C(s) turns inertial components into the site's.";

Group mrp(const std::string& name) { return vector_group(name, "123", Role::mrp); }

using Vector = Vec3<Traced>;

Vector through_mrp_to_dcm(const Vector& s, const Vector& f) { return multiply(mrp_to_dcm(s), f); }

Kernel force_at_site_kernel() {
  return formula_kernel(
      force_at_site<Traced>,
      {.name = "force_at_site",
       .summary = "Turns an inertial force into a site's frame: C(s) f",
       .conventions = mrp_conventions,
       .inputs = {mrp("s"), vector_group("f", "xyz")},
       .outputs = {vector_group("out", "xyz")},
       // The independent route that Basilisk's own test compares with.
       .rounded_bases = {{"through_mrp_to_dcm", trace_formula(through_mrp_to_dcm)}},
       .default_base = "norm(f) + tiny",
       .default_ulps = 16});
}

Kernel site_module_kernel() {
  Kernel kernel{{.name = "site_module",
                 .summary = "The force-at-site module with both attitudes linked; it means C(s) f",
                 .conventions = std::string(mrp_conventions) +
                                " s is the navigation attitude, and state the spacecraft state's.",
                 .inputs = {mrp("s"), vector_group("f", "xyz"), mrp("state")},
                 .outputs = {vector_group("out", "xyz")},
                 .default_base = "norm(f) + tiny",
                 .default_ulps = 16}};
  kernel.subject = trace(9, [](const std::vector<Traced>& columns) {
    ColumnReader in(columns);
    std::array<Message<Traced>, 3> messages;
    for (Message<Traced>& message : messages) {
      message.write(in.vector<3>());
    }
    ForceAtSiteModule<Traced> module;
    module.navigation_attitude.link(messages[0]);
    module.force.link(messages[1]);
    module.spacecraft_state.link(messages[2]);
    module.reset();
    module.update();
    return module.site_force.read();
  });
  kernel.reference = without_rounding(
      trace_formula(+[](const Vector& s, const Vector& f, const Vector& /*state*/) {
        return through_mrp_to_dcm(s, f);
      }));
  return kernel;
}

Kernel mrp_to_dcm_kernel() {
  return formula_kernel(mrp_to_dcm<Traced>,
                        {.name = "mrp_to_dcm",
                         .summary = "The direction cosine matrix C(s)",
                         .conventions = mrp_conventions,
                         .inputs = {mrp("s")},
                         .outputs = {matrix_group("out", 3, Role::rotation_matrix)},
                         .default_base = "1",
                         .default_ulps = 16});
}

} // namespace

std::vector<Kernel> frame_kernels() {
  return {force_at_site_kernel(), site_module_kernel(), mrp_to_dcm_kernel()};
}

} // namespace ulpgauge
