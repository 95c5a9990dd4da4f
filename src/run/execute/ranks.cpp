#include "run/execute/ranks.hpp"

#ifdef MOVIOLA_WITH_MPI
#include <mpi.h>

#include <cstdlib>

#include "run/execute/copies.hpp"

namespace moviola {
namespace {

class MpiRanks : public Ranks {
 public:
  MpiRanks() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }
  ~MpiRanks() override { MPI_Finalize(); }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }
  void abort(int status) override { MPI_Abort(MPI_COMM_WORLD, status); }

  void send(int to, const std::string& bytes) override {
    MPI_Send(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, to, 0, MPI_COMM_WORLD);
  }

  std::optional<Message> poll() override {
    int arrived = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &arrived, &status);
    if (arrived == 0) return std::nullopt;
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    Message message{status.MPI_SOURCE, std::string(size, '\0')};
    MPI_Recv(message.bytes.data(), size, MPI_BYTE, message.from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return message;
  }

 private:
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace

std::unique_ptr<Ranks> Ranks::join() {
  // Both Open MPI's mpirun and Slurm's srun --mpi=pmix set this.
  if (std::getenv("PMIX_RANK") == nullptr || works_alone()) return nullptr;
  auto ranks = std::make_unique<MpiRanks>();
  // Under another MPI's launcher, each copy believes that it is the only one. They then take shards.
  if (ranks->size() == 1) return nullptr;
  return ranks;
}

}  // namespace moviola
#else
std::unique_ptr<moviola::Ranks> moviola::Ranks::join() { return nullptr; }
#endif
