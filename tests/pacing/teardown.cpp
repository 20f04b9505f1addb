// Teardown while a send is pending. The argument is the number of rounds.

#include <algorithm>
#include <optional>
#include <thread>
#include <vector>

#include "scenarios.hpp"

namespace
{

/// Rounds run concurrently, because they mostly sleep.
constexpr size_t kConcurrentRoundCount = 8;

/// One repetition. Its peers outlive its participant, so that they detect a late send.
struct Round
{
  Round()
  {
    second_peer.participant_id = 2;
    // A send takes 1.5 ms, so that a teardown can overlap it.
    peer.deferred_send_hook = [] {return usleep(1500) == 0;};
  }

  /// Starts a participant and defers a change. Depending on `index`, it returns immediately, near
  /// the deadline of the send, or just after the send has begun.
  Participant & start_pending_send(const RmwLibrary & rmw)
  {
    participant.emplace(rmw, peer).defer_change();
    if (index % 3 == 1) {
      usleep(kIdleTimeoutMicroseconds - 500 + index % 101 * 10);
    } else if (index % 3 == 2) {
      WAIT_UNTIL(ATOMIC_LOAD(peer.deferred_send_count) > 0);
    }
    return *participant;
  }

  size_t index;
  Peer peer;
  Peer second_peer;
  std::optional<Participant> participant;
};

using RoundFunction = std::function<void (Round &)>;

/// Runs `run_round` for each round, and `finish_round` for each once no further send is possible.
void run_rounds(
  const std::string & round_count, size_t thread_count, const RoundFunction & run_round,
  const RoundFunction & finish_round = [](Round &) {})
{
  std::vector<Round> rounds(std::stoul(round_count));
  const auto run_subset = [&](size_t first_index) {
      for (size_t index = first_index; index < rounds.size(); index += thread_count) {
        rounds[index].index = index;
        run_round(rounds[index]);
      }
    };
  std::vector<std::thread> threads;
  for (size_t first_index = 1; first_index < thread_count; ++first_index) {
    threads.emplace_back(run_subset, first_index);
  }
  run_subset(0);
  for (std::thread & thread : threads) {
    thread.join();
  }
  wait_for_timer_exit();
  std::for_each(rounds.begin(), rounds.end(), finish_round);
  std::printf("%zu rounds\n", rounds.size());
}

void destroy_round_context(Round & round)
{
  round.participant->destroy_context();
}

}  // namespace

// The writer is destroyed right after the last node, even if that removal failed.
SCENARIO(last_node_is_destroyed)
{
  run_rounds(
    argument, kConcurrentRoundCount, [&](Round & round) {
      Participant & participant = round.start_pending_send(rmw);
      round.peer.rejects_immediate_sends = round.index % 2;
      participant.remove_all_nodes();
      REQUIRE(round.peer.rejects_immediate_sends || participant.is_peer_up_to_date());
      participant.destroy_writer();
    }, destroy_round_context);
}

SCENARIO(context_is_destroyed)
{
  run_rounds(
    argument, kConcurrentRoundCount,
    [&](Round & round) {round.start_pending_send(rmw).destroy_context();});
}

SCENARIO(context_is_finalized_during_a_wait)
{
  run_rounds(
    argument, kConcurrentRoundCount,
    [&](Round & round) {round.participant.emplace(rmw, round.peer).finalize_context_during_wait();},
    destroy_round_context);
}

SCENARIO(context_is_reused)
{
  run_rounds(
    argument, kConcurrentRoundCount, [&](Round & round) {
      Participant & participant = round.start_pending_send(rmw);
      // The RMWs remove their nodes first, but nothing may depend on that.
      if (round.index % 2) {
        participant.remove_all_nodes();
        participant.destroy_writer();
      }
      participant.connect_to_peer(round.second_peer, kPacedRmwIdentifier, round.index % 4 < 2);
      REQUIRE(participant.add_node() && participant.is_peer_up_to_date());
      round.peer.close_connection();
      participant.defer_change();
      WAIT_UNTIL(participant.is_peer_up_to_date());
      participant.destroy_context();
    });
}

SCENARIO(publish_fails_temporarily)
{
  // These rounds also wait for a retry.
  run_rounds(
    argument, 4 * kConcurrentRoundCount + 1, [&](Round & round) {
      Peer & peer = round.peer;
      peer.deferred_send_hook = [&peer] {return ATOMIC_LOAD(peer.deferred_send_count) > 1;};
      Participant & participant = round.start_pending_send(rmw);
      // Half of the rounds end while a retry may be pending.
      if (round.index % 2) {
        WAIT_UNTIL(participant.is_peer_up_to_date());
      }
      REQUIRE(participant.is_cache_up_to_date());
      participant.remove_all_nodes();
      participant.destroy_writer();
    }, destroy_round_context);
}

// The RMW is unloaded right after its context is destroyed.
SCENARIO(library_is_unloaded)
{
  run_rounds(
    argument, 1, [&](Round & round) {
      round.start_pending_send(rmw).destroy_context();
      rmw.unload_library();
      rmw.load_library();
    });
}

// Like a static destructor of Fast DDS, an exit handler that predates the first deferral deletes
// the writer of a participant that still has nodes. Then it unloads the RMW.
SCENARIO(process_exits)
{
  static RmwLibrary * const library = &rmw;
  static Round * current_round;
  static int64_t last_send_microseconds = 0;
  static const auto get_microseconds = [] {return int64_t(1e6 * get_monotonic_seconds());};
  const auto destroy_rmw = [] {
      // DDS needs time to process a send before it is torn down.
      REQUIRE(get_microseconds() - ATOMIC_LOAD(last_send_microseconds) >= 19000);
      Participant & participant = *current_round->participant;
      if (current_round->index % 2) {
        REQUIRE(participant.add_publisher() && participant.add_publisher());
        REQUIRE(participant.is_peer_up_to_date());
      }
      participant.destroy_writer();
      library->unload_library();
      usleep(10 * kIdleTimeoutMicroseconds);
    };
  std::vector<pid_t> children;
  const auto join_children = [&](Round &) {
      for (; !children.empty(); children.pop_back()) {
        REQUIRE(join_child(children.back()) == 0);
      }
    };
  run_rounds(
    argument, 1, [&](Round & round) {
      children.push_back(start_child_without_leak_check());
      if (is_forked_child) {
        current_round = &round;
        round.peer.deferred_send_hook = [] {
          usleep(1500);
          ATOMIC_STORE(last_send_microseconds, get_microseconds());
          return true;
        };
        std::atexit(destroy_rmw);
        round.start_pending_send(rmw);
        std::exit(0);
      }
      if (children.size() == kConcurrentRoundCount) {
        join_children(round);
      }
    }, join_children);
}
