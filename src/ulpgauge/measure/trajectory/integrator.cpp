#include "ulpgauge/measure/trajectory/integrator.hpp"

#include "ulpgauge/kernels/dynamics/compensated.hpp"
#include "ulpgauge/number/rounded.hpp"

namespace ulpgauge::trajectory {
namespace {

Real exactly(double x) { return x; }
Real exactly(const SoftFloat& x) { return x.value(); }

/// rk4_step, with the gyroscopic term multiplied by `gain`.
template <class T>
AttitudeState<T> faulty_step(const Mat3<T>& inertia, const AttitudeState<T>& y,
                             const Vec3<T>& torque, const T& dt, const T& gain) {
  const auto rate = [&](const AttitudeState<T>& at) {
    Vec3<T> net = cross(at.w, multiply(inertia, at.w));
    for (std::size_t k = 0; k < 3; ++k) {
      net[k] = torque[k] - gain * net[k];
    }
    return AttitudeState<T>{attitude_rate(at.q, at.w), solve(inertia, net)};
  };
  const AttitudeState<T> next = componentwise([](const T& from, const T& by) { return from + by; },
                                              y, rk4_increment(y, dt, rate));
  return make_state(next.q, next.w);
}

template <class T> class TypedIntegrator final : public Integrator {
public:
  /// Requires a FormatScope of `format`.
  TypedIntegrator(const Scenario& scenario, const Format& format, Scheme scheme)
      : format_(format), scheme_(scheme), inertia_(convert<T>(scenario.motion.inertia)),
        torque_(convert<T>(scenario.motion.torque)), dt_(convert<T>(scenario.dt)) {
    const AttitudeState<T> start = convert<T>(scenario.motion.start);
    state_.y = make_state(start.q, start.w);
  }

  void advance(std::uint64_t steps) override {
    const FormatScope scope(format_);
    for (std::uint64_t taken = 0; taken < steps; ++taken) {
      step();
    }
  }

  [[nodiscard]] AttitudeState<Real> state() const override {
    const FormatScope scope(format_);
    const auto [q, w] =
        scheme_ == Scheme::compensated ? make_state(state_.y.q, state_.y.w) : state_.y;
    return {{exactly(q.w), exactly(q.x), exactly(q.y), exactly(q.z)},
            {exactly(w[0]), exactly(w[1]), exactly(w[2])}};
  }

private:
  void step() {
    if (scheme_ == Scheme::plain) {
      state_.y = rk4_step(inertia_, state_.y, torque_, dt_);
    } else if (scheme_ == Scheme::compensated) {
      state_ = compensated_rk4_step(inertia_, state_, torque_, dt_);
    } else {
      const T gain(scheme_ == Scheme::gyroscopic_dropped ? 0 : -1);
      state_.y = faulty_step(inertia_, state_.y, torque_, dt_, gain);
    }
  }

  Format format_;
  Scheme scheme_;
  Mat3<T> inertia_;
  Vec3<T> torque_;
  T dt_;
  CompensatedState<T> state_{};
};

} // namespace

std::unique_ptr<Integrator> make_integrator(const Scenario& scenario, const Format& format,
                                            Scheme scheme) {
  const FormatScope scope(format);
  if (format == Format::binary32()) {
    return std::make_unique<TypedIntegrator<float>>(scenario, format, scheme);
  }
  if (format == Format::binary64()) {
    return std::make_unique<TypedIntegrator<double>>(scenario, format, scheme);
  }
  return std::make_unique<TypedIntegrator<SoftFloat>>(scenario, format, scheme);
}

} // namespace ulpgauge::trajectory
