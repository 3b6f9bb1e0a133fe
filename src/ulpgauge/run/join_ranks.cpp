#include <cstdlib>
#include <exception>
#include <numeric>
#include <utility>

#include "ulpgauge/run/ranks.hpp"

#ifdef ULPGAUGE_WITH_MPI
#define OMPI_SKIP_MPICXX 1
#include <mpi.h>
#endif

namespace ulpgauge {
namespace {

/// At least how many processes a launcher started; 0 without one.
unsigned long launched_processes() {
  // PMIx tells a process only its rank.
  for (const auto& [name, more] :
       {std::pair{"OMPI_COMM_WORLD_SIZE", 0U}, {"PMI_SIZE", 0U}, {"PMIX_RANK", 1U}}) {
    if (const char* const value = std::getenv(name)) {
      return std::strtoul(value, nullptr, 10) + more;
    }
  }
  return 0;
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
  const unsigned long launched = launched_processes();
  auto ranks = std::make_unique<Ranks>();
  const char* obstacle = "was built without MPI";
#ifdef ULPGAUGE_WITH_MPI
  // MPI_Init aborts in a bare environment.
  if (launched > 0) {
    ranks = std::make_unique<MpiRanks>();
    obstacle = "was built for another MPI than the launcher's";
  }
#endif
  if (ranks->count() < launched) {
    throw InputError(std::string("a launcher started several processes, but this program ") +
                     obstacle + ", so each would do the whole run; start one, or rebuild it");
  }
  return ranks;
}

} // namespace ulpgauge
