#include "ulpgauge/run/stop_signals.hpp"

#include <atomic>
#include <utility>

#include <semaphore.h>

namespace ulpgauge {
namespace {

constexpr int killed_by_signal = 128;

std::atomic<int> caught_signal = 0;
/// Wakes the watcher. Posting it is one of the few things that a signal handler may do.
sem_t wake;

void note_signal(int number) {
  caught_signal = number;
  sem_post(&wake);
}

} // namespace

StopSignals::StopSignals(std::function<void(int)> stop) {
  sem_init(&wake, 0, 0);
  watcher_ = std::thread([stop = std::move(stop)] {
    while (sem_wait(&wake) != 0) {
      // A signal's handler ran on this thread.
    }
    if (caught_signal != 0) {
      stop(killed_by_signal + caught_signal);
    }
  });
  struct sigaction action {};
  action.sa_handler = note_signal;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, &earlier_interrupt_);
  sigaction(SIGTERM, &action, &earlier_terminate_);
}

StopSignals::~StopSignals() {
  sigaction(SIGINT, &earlier_interrupt_, nullptr);
  sigaction(SIGTERM, &earlier_terminate_, nullptr);
  sem_post(&wake);
  watcher_.join();
}

} // namespace ulpgauge
