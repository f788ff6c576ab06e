#include "ratecheck/running/cluster.h"

#include "ratecheck/input/errors.h"

#ifdef RATECHECK_HAS_MPI

#include <fmt/format.h>
#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <future>
#include <list>
#include <map>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

#include "ratecheck/sources/process.h"

namespace ratecheck::rates {
namespace {

using std::chrono::microseconds;

enum Tag { kHello, kTask, kReply, kPulse, kStop };

struct Message {
  int rank;
  int tag;
  std::size_t number;
  std::string text;
};

// Waiting inside MPI would spin, and take a core from the jobs.
class Pause {
 public:
  void Wait() {
    std::this_thread::sleep_for(length_);
    length_ = std::min(2 * length_, kLongest);
  }
  void Reset() { length_ = kShortest; }

 private:
  static constexpr microseconds kShortest{50};
  static constexpr microseconds kLongest{2000};
  microseconds length_ = kShortest;
};

// Only the main thread calls MPI. Sends never block, or two ranks could wait for each other.
class MpiCluster final : public Cluster {
 public:
  explicit MpiCluster(ClusterOptions options) : options_(std::move(options)) {
    int level = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }

  // Finalizing would wait for a lost rank. Without it, our exit makes mpirun end the others.
  ~MpiCluster() override {
    if (lost_ || !leads()) return;
    for (int rank = 1; rank < size_; ++rank) Send(rank, kStop, 0, "");
    const double start = clock_.Read();
    for (int staying = size_ - 1; staying > 0;) {
      if (const auto message = Receive()) staying -= message->tag == kStop ? 1 : 0;
      if (IsOverdue(start)) return;
    }
    Leave();
  }
  MpiCluster(const MpiCluster&) = delete;
  MpiCluster& operator=(const MpiCluster&) = delete;

  void Greet() {
    if (std::cmp_not_equal(size_, options_.tasks)) {
      Reject("",
             "MPI joined {} of the {} tasks, so they would repeat each other's work; use mpirun, "
             "or {}",
             size_, options_.tasks, kWithoutRanks);
    }
    if (!leads()) Send(0, kHello, options_.threads, options_.purpose);
    for (int greeted = 1; leads() && greeted < size_;) {
      const auto hello = Receive();
      if (!hello) continue;
      ++greeted;
      idle_.insert(idle_.end(), hello->number, hello->rank);
      if (hello->text == options_.purpose) continue;
      Reject("", "rank {} has other arguments than rank 0; for independent runs pass --no-mpi",
             hello->rank);
    }
  }

  [[nodiscard]] bool leads() const override { return rank_ == 0; }
  [[nodiscard]] std::size_t threads() const override { return idle_.size(); }

  void Spread(const NextTask& next, const TakeReply& done) override {
    struct Busy {
      std::size_t tasks = 0;
      double heard = 0;
    };
    std::map<int, Busy> busy;
    while (true) {
      for (std::optional<Task> task; !idle_.empty() && (task = next()); idle_.pop_back()) {
        Send(idle_.back(), kTask, task->number, task->request);
        ++busy.try_emplace(idle_.back(), Busy{0, clock_.Read()}).first->second.tasks;
      }
      if (busy.empty()) return;
      const std::optional<Message> message = Receive();
      if (message && busy.contains(message->rank)) busy[message->rank].heard = clock_.Read();
      if (message && message->tag == kReply) {
        if (--busy[message->rank].tasks == 0) busy.erase(message->rank);
        idle_.push_back(message->rank);
        done(message->number, message->rank, message->text);
      }
      for (const auto& [rank, state] : busy) {
        lost_ = !message && IsOverdue(state.heard);
        if (lost_)
          throw std::runtime_error(fmt::format("rank {} is lost: it has been silent for {:g} s",
                                               rank, options_.patience_seconds));
      }
    }
  }

  [[noreturn]] void Serve(const Work& work) override {
    const double pulse_gap = options_.patience_seconds / 10;
    std::map<std::size_t, std::future<std::string>> running;
    double pulsed = clock_.Read();
    for (std::optional<Message> message; !message || message->tag != kStop; message = Receive()) {
      if (message) running[message->number] = std::async(std::launch::async, work, message->text);
      std::erase_if(running, [&](const auto& task) { return !task.second.valid(); });
      for (auto& [number, reply] : running) {
        if (reply.valid() && reply.wait_for(microseconds(0)) == std::future_status::ready)
          Send(0, kReply, number, reply.get());
      }
      if (running.empty() || clock_.Read() - pulsed < pulse_gap) continue;
      Send(0, kPulse, 0, "");
      pulsed = clock_.Read();
    }
    Send(0, kStop, 0, "");
    Leave();
    // Jobs are still running only if the first rank has given up, and they could take hours.
    KillRunningPrograms();
    std::_Exit(0);
  }

 private:
  struct Letter {
    std::string bytes;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  bool IsOverdue(double since) { return clock_.Read() - since > options_.patience_seconds; }

  // ClearOutbox completes the request.
  // NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker)
  void Send(int rank, Tag tag, std::size_t number, const std::string& text) {
    Letter& letter = outbox_.emplace_back(Letter{fmt::format("{} {}", number, text)});
    MPI_Isend(letter.bytes.data(), static_cast<int>(letter.bytes.size()), MPI_BYTE, rank, tag,
              MPI_COMM_WORLD, &letter.request);
    pause_.Reset();
  }
  // NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

  void ClearOutbox() {
    outbox_.remove_if([](Letter& letter) {
      int sent = 0;
      MPI_Test(&letter.request, &sent, MPI_STATUS_IGNORE);
      return sent != 0;
    });
  }

  // Pauses if nothing has come.
  std::optional<Message> Receive() {
    ClearOutbox();
    int waiting = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &waiting, &status);
    if (waiting == 0) {
      pause_.Wait();
      return std::nullopt;
    }
    int length = 0;
    MPI_Get_count(&status, MPI_BYTE, &length);
    std::string bytes(static_cast<std::size_t>(length), '\0');
    MPI_Recv(bytes.data(), length, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    pause_.Reset();
    return Message{status.MPI_SOURCE, status.MPI_TAG, std::strtoull(bytes.c_str(), nullptr, 10),
                   bytes.substr(bytes.find(' ') + 1)};
  }

  void Leave() {
    for (ClearOutbox(); !outbox_.empty(); ClearOutbox()) pause_.Wait();
    MPI_Finalize();
  }

  ClusterOptions options_;
  int rank_ = 0;
  int size_ = 1;
  bool lost_ = false;
  std::vector<int> idle_;  // A rank for each of its free threads.
  std::list<Letter> outbox_;
  Pause pause_;
  AwakeClock clock_;
};

}  // namespace

std::unique_ptr<Cluster> JoinCluster(const ClusterOptions& options) {
  auto cluster = std::make_unique<MpiCluster>(options);
  cluster->Greet();
  return cluster;
}

}  // namespace ratecheck::rates

#else

std::unique_ptr<ratecheck::rates::Cluster> ratecheck::rates::JoinCluster(
    const ClusterOptions& /*options*/) {
  Reject("",
         "this ratecheck was built without Open MPI, so every rank would do all the work; "
         "build it with libopenmpi-dev, or {}",
         kWithoutRanks);
}

#endif
