#include "ulpgauge/model/roles.hpp"

#include "support/harness.hpp"
#include "ulpgauge/support/map_vector.hpp"
#include "ulpgauge/support/text.hpp"
#include "ulpgauge/tape/tracer.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

namespace {

/// Each output out_X is twice the input X.
Kernel doubling(const std::vector<Group>& inputs) {
  Kernel kernel{{.inputs = inputs, .outputs = inputs}};
  for (Group& group : kernel.outputs) {
    group.name.insert(0, "out_");
    group.columns = map_vector(group.columns, [](const auto& name) { return "out_" + name; });
  }
  kernel.define(trace(columns_of(inputs).size(), [](const std::vector<Traced>& row) {
    return map_vector(row, [](Traced x) { return x + x; });
  }));
  return kernel;
}

std::string order_of(const std::vector<Group>& inputs, const std::string& name,
                     const std::string& role) {
  return join(columns_of(with_roles(doubling(inputs), {{name, role}}).inputs), " ");
}

} // namespace

BOOST_AUTO_TEST_SUITE(roles)

BOOST_AUTO_TEST_CASE(columns_are_put_scalar_first_and_row_by_row) {
  const Group q = vector_group("q", "0123");
  BOOST_TEST(order_of({q}, "q", "quaternion") == "q0 q1 q2 q3");
  BOOST_TEST(order_of({q}, "q", "quaternion:xyzw") == "q3 q0 q1 q2");
  BOOST_TEST(order_of({vector_group("m", "012345678")}, "m", "inertia:column-major") ==
             "m0 m3 m6 m1 m4 m7 m2 m5 m8");
  BOOST_TEST(order_of({vector_group("m", "012345")}, "m", "matrix2x3:column-major") ==
             "m0 m2 m4 m1 m3 m5");
  const std::vector fields = map_vector(std::vector{"q_x", "q_y", "t", "q_z", "q_w"},
                                        [](const char* name) { return scalar_group(name); });
  BOOST_TEST(order_of(fields, "q", "quaternion") == "q_w q_x q_y q_z t");
}

BOOST_AUTO_TEST_CASE(each_column_keeps_its_value_on_a_tape_and_in_machine_code) {
  Kernel kernel = doubling({scalar_group("t"), vector_group("q", "0123")});
  kernel.precondition =
      trace(5, [](const std::vector<Traced>& row) { return std::vector{row[4]}; });
  const auto twice = [](std::span<const double> in, std::span<double> out) {
    std::ranges::transform(in, out.begin(), [](double x) { return 2 * x; });
  };
  for (const KernelSubject& subject :
       {kernel.subject, KernelSubject::compiled(twice, 5, Format::binary64())}) {
    kernel.subject = subject;
    const Kernel turned = with_roles(kernel, {{"q", "quaternion:xyzw"}, {"out_q", "vector"}});
    // t, q3, q0, q1, q2 go in, and the outputs are in the order of their storage.
    const std::vector<Real> row{9.0, 3.0, 0.0, 1.0, 2.0};
    const std::vector<Real> expected{18.0, 0.0, 2.0, 4.0, 6.0};
    BOOST_TEST((turned.subject.run(row, Format::binary64()) == expected));
    BOOST_TEST((KernelSubject(*turned.precondition).run(row, Format::binary64())[0] == 3.0));
  }
}

BOOST_AUTO_TEST_CASE(an_output_that_updates_an_input_shares_its_role) {
  const Kernel kernel =
      with_roles(doubling({vector_group("m", "012345678")}), {{"m", "rotation_matrix"}});
  BOOST_TEST((kernel.outputs[0].role == Role::rotation_matrix));
  BOOST_TEST((kernel.outputs[0].shape == Shape{3, 3}));
}

BOOST_AUTO_TEST_CASE(a_role_that_does_not_fit_is_refused) {
  const auto refused = [](const std::string& name, const std::string& role) {
    return refusal([&] { order_of({vector_group("vel", "012")}, name, role); });
  };
  BOOST_TEST(contains(refused("vel", "quaternion"), "takes 4 numbers, but 'vel' has 3"));
  BOOST_TEST(contains(refused("vel", "matrix"), "takes 4 numbers"));
  BOOST_TEST(contains(refused("vel", "quaternoin"), "did you mean 'quaternion'"));
  BOOST_TEST(contains(refused("vel", "mrp:xyzw"), "only a quaternion or a matrix"));
  BOOST_TEST(contains(refused("vel", "matrix1x3:columns"), "unknown layout"));
  BOOST_TEST(contains(refused("vek", "mrp"), "did you mean 'vel'"));
}

BOOST_AUTO_TEST_SUITE_END()
