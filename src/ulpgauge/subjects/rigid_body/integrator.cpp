#include "ulpgauge/subjects/rigid_body/integrator.hpp"

#include "ulpgauge/kernels/dynamics/compensated.hpp"
#include "ulpgauge/number/rounded.hpp"

namespace ulpgauge::trajectory {
namespace {

template <class T>
AttitudeState<T> faulty_rate(Scheme scheme, const Mat3<T>& inertia, const AttitudeState<T>& y,
                             const Vec3<T>& torque) {
  const Vec3<T> momentum = multiply(inertia, y.w);
  if (scheme == Scheme::gyroscopic_dropped) {
    return {attitude_rate(y.q, y.w), solve(inertia, torque)};
  }
  if (scheme == Scheme::gyroscopic_flipped) {
    const Vec3<T> term = cross(y.w, momentum);
    return {attitude_rate(y.q, y.w),
            solve(inertia, Vec3<T>{torque[0] + term[0], torque[1] + term[1], torque[2] + term[2]})};
  }
  if (scheme == Scheme::product_swapped) {
    const T half(0.5);
    return {multiply(Quaternion<T>{T(0), half * y.w[0], half * y.w[1], half * y.w[2]}, y.q),
            angular_acceleration(inertia, y.w, torque)};
  }
  return state_rate(inertia, y, torque);
}

template <class T>
AttitudeState<T> faulty_step(Scheme scheme, const Mat3<T>& inertia, const AttitudeState<T>& y,
                             const Vec3<T>& torque, const T& dt) {
  const auto rate = [&](const AttitudeState<T>& at) {
    return faulty_rate(scheme, inertia, at, torque);
  };
  const auto moved = [&](const T& h, const AttitudeState<T>& k) {
    return componentwise([&](const T& from, const T& by) { return from + h * by; }, y, k);
  };
  const AttitudeState<T> next = scheme == Scheme::second_order
                                    ? moved(dt, rate(moved(T(0.5) * dt, rate(y))))
                                    : moved(T(1), rk4_increment(y, dt, rate));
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
    return convert<Real>(scheme_ == Scheme::compensated ? make_state(state_.y.q, state_.y.w)
                                                        : state_.y);
  }

private:
  void step() {
    if (scheme_ == Scheme::plain) {
      state_.y = rk4_step(inertia_, state_.y, torque_, dt_);
    } else if (scheme_ == Scheme::compensated) {
      state_ = compensated_rk4_step(inertia_, state_, torque_, dt_);
    } else {
      state_.y = faulty_step(scheme_, inertia_, state_.y, torque_, dt_);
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
