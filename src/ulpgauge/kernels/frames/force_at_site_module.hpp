// The message-passing module around force_at_site: its links, its reset and its precedence.
#pragma once

#include <stdexcept>

#include "ulpgauge/kernels/frames/mrp.hpp"

namespace ulpgauge {

/// Holds the last vector written to it; zeros before the first.
template <class T> class Message {
public:
  void write(const Vec3<T>& payload) { payload_ = payload; }
  [[nodiscard]] const Vec3<T>& read() const { return payload_; }

private:
  Vec3<T> payload_{T(0), T(0), T(0)};
};

/// A module's view of a message, which must outlive the link. Unlinked, it reads as zeros.
template <class T> class MessageInput {
public:
  void link(const Message<T>& message) { source_ = &message; }
  void link(const Message<T>&&) = delete;
  void unlink() { source_ = nullptr; }
  [[nodiscard]] bool is_linked() const { return source_ != nullptr; }
  [[nodiscard]] Vec3<T> read() const { return is_linked() ? source_->read() : Message<T>().read(); }

private:
  const Message<T>* source_ = nullptr;
};

template <class T> struct ForceAtSiteModule {
  /// The commanded force, in the inertial frame.
  MessageInput<T> force;
  /// The site's MRP from navigation. Where linked, it wins over the spacecraft state.
  MessageInput<T> navigation_attitude;
  /// The site's MRP from the spacecraft state.
  MessageInput<T> spacecraft_state;
  Message<T> site_force;

  /// Throws std::logic_error unless the force and at least one attitude are linked.
  void reset() const {
    if (!force.is_linked()) {
      throw std::logic_error("force at site: the force input is not linked");
    }
    if (!navigation_attitude.is_linked() && !spacecraft_state.is_linked()) {
      throw std::logic_error(
          "force at site: neither the navigation attitude nor the spacecraft state is linked");
    }
  }

  void update() {
    const auto& attitude = navigation_attitude.is_linked() ? navigation_attitude : spacecraft_state;
    site_force.write(force_at_site(attitude.read(), force.read()));
  }
};

} // namespace ulpgauge
