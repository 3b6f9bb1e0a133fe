#include <cstdio>
#include <cstdlib>
#include <exception>
#include <numeric>

#include "ulpgauge/run/ranks.hpp"

#ifdef ULPGAUGE_WITH_MPI
#define OMPI_SKIP_MPICXX 1
#include <mpi.h>
#endif

namespace ulpgauge {
namespace {

/// MPI_Init aborts in a bare environment.
bool is_under_launcher() {
  return std::getenv("OMPI_COMM_WORLD_SIZE") != nullptr || std::getenv("PMIX_RANK") != nullptr ||
         std::getenv("PMI_SIZE") != nullptr;
}

#ifdef ULPGAUGE_WITH_MPI

class MpiRanks final : public Ranks {
public:
  MpiRanks() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &count_);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &neighbours_);
    MPI_Comm_free(&machine);
  }

  /// A rank that fails leaves without waiting for the others, and the launcher then ends them.
  ~MpiRanks() override {
    if (std::uncaught_exceptions() == 0) {
      MPI_Finalize();
    }
  }

  MpiRanks(const MpiRanks&) = delete;
  MpiRanks& operator=(const MpiRanks&) = delete;

  [[nodiscard]] unsigned rank() const override { return static_cast<unsigned>(rank_); }
  [[nodiscard]] unsigned count() const override { return static_cast<unsigned>(count_); }
  [[nodiscard]] unsigned neighbours() const override { return static_cast<unsigned>(neighbours_); }

  std::vector<std::string> exchange(const std::string& message) override {
    const int size = static_cast<int>(message.size());
    std::vector<int> sizes(count());
    MPI_Allgather(&size, 1, MPI_INT, sizes.data(), 1, MPI_INT, MPI_COMM_WORLD);
    std::vector<int> starts(count() + 1);
    std::partial_sum(sizes.begin(), sizes.end(), starts.begin() + 1);
    std::string all(static_cast<std::size_t>(starts.back()), '\0');
    MPI_Allgatherv(message.data(), size, MPI_CHAR, all.data(), sizes.data(), starts.data(),
                   MPI_CHAR, MPI_COMM_WORLD);
    std::vector<std::string> messages;
    for (unsigned from = 0; from < count(); ++from) {
      messages.emplace_back(all.begin() + starts[from], all.begin() + starts[from + 1]);
    }
    return messages;
  }

private:
  int rank_ = 0;
  int count_ = 1;
  int neighbours_ = 1;
};

#endif

} // namespace

std::unique_ptr<Ranks> join_ranks() {
  if (is_under_launcher()) {
#ifdef ULPGAUGE_WITH_MPI
    return std::make_unique<MpiRanks>();
#else
    static_cast<void>(
        std::fputs("ulpgauge: built without MPI, so each process does the whole run\n", stderr));
#endif
  }
  return std::make_unique<Ranks>();
}

} // namespace ulpgauge
