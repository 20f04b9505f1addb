// The pacing policy of a C or C++ context, and the timer thread's behaviour. tests/core/pacing.rs
// tests the policy in detail. No check depends on speed.

#include <sched.h>

#include "scenarios.hpp"

namespace
{

/// Adds 2 * kMaxUnpacedEndpoints publishers, and returns whether any was deferred.
bool is_burst_paced(Participant & participant)
{
  participant.add_node();
  bool is_paced = false;
  for (size_t index = 0; index < 2 * kMaxUnpacedEndpoints; ++index) {
    is_paced |= !participant.add_publisher();
  }
  return is_paced;
}

}  // namespace

SCENARIO(small_participant_sends_immediately_and_starts_no_thread)
{
  Peer peer;
  const int initial_thread_count = count_threads("");
  Participant participant(rmw, peer);
  for (int index = 0; index < 10; ++index) {
    REQUIRE(participant.add_node() && participant.is_peer_up_to_date());
  }
  for (size_t index = 0; index < kMaxUnpacedEndpoints; ++index) {
    REQUIRE(participant.add_publisher() && participant.is_peer_up_to_date());
  }
  REQUIRE(participant.remove_publisher() && participant.add_publisher());
  REQUIRE(count_threads("") == initial_thread_count);
  participant.destroy_context();
}

SCENARIO(node_changes_are_sent_immediately_during_a_burst)
{
  Peer peer;
  Participant participant(rmw, peer);
  participant.defer_change();
  REQUIRE(participant.add_node() && participant.is_peer_up_to_date());
  participant.defer_change();
  REQUIRE(participant.remove_node() && participant.is_peer_up_to_date());
  participant.destroy_context();
}

// SCHED_IDLE represents the real-time policies, which need privileges.
SCENARIO(pinned_or_specially_scheduled_caller_sends_immediately)
{
  Peer peer;
  Participant participant(rmw, peer);
  participant.defer_change();
  cpu_set_t original_cpu_set, single_cpu_set{};
  CPU_SET(sched_getcpu(), &single_cpu_set);
  REQUIRE(sched_getaffinity(0, sizeof(original_cpu_set), &original_cpu_set) == 0);
  REQUIRE(sched_setaffinity(0, sizeof(single_cpu_set), &single_cpu_set) == 0);
  REQUIRE(!is_burst_paced(participant));

  const sched_param parameters{};
  REQUIRE(sched_setaffinity(0, sizeof(original_cpu_set), &original_cpu_set) == 0);
  REQUIRE(sched_setscheduler(0, SCHED_IDLE, &parameters) == 0);
  REQUIRE(!is_burst_paced(participant));
  participant.destroy_context();
}

SCENARIO(failed_first_node_leaves_nothing_pending)
{
  Peer peer;
  Participant participant(rmw, peer);
  peer.rejects_immediate_sends = true;
  for (int attempt = 0; attempt < 3; ++attempt) {
    REQUIRE(participant.add_node() && participant.is_cache_up_to_date());
  }
  participant.destroy_writer();
  wait_for_timer_exit();
  participant.destroy_context();
}

SCENARIO(timer_blocks_signals_has_a_small_stack_and_exits_when_idle)
{
  const auto is_signal_blocked = [](int signal) {
      sigset_t blocked_signals;
      pthread_sigmask(SIG_BLOCK, nullptr, &blocked_signals);
      return sigismember(&blocked_signals, signal) == 1;
    };
  Peer peer;
  peer.deferred_send_hook = [&] {
      for (int signal : {SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGALRM, SIGCHLD, SIGPIPE, SIGRTMAX}) {
        REQUIRE(is_signal_blocked(signal));
      }
      REQUIRE(thread_file_starts_with(syscall(SYS_gettid), "comm", PACING_THREAD_NAME "\n"));
      pthread_attr_t attributes;
      size_t stack_size = 0;
      REQUIRE(pthread_getattr_np(pthread_self(), &attributes) == 0);
      REQUIRE(pthread_attr_getstacksize(&attributes, &stack_size) == 0);
      pthread_attr_destroy(&attributes);
      // 256 KiB, plus the thread-local storage, which is large under a sanitizer.
      REQUIRE(kIsSanitized || stack_size <= (256 + 64) * 1024);
      return true;
    };
  Participant participant(rmw, peer);
  const bool was_blocked = is_signal_blocked(SIGTERM);
  for (int burst = 0; burst < 2; ++burst) {
    participant.defer_change();
    REQUIRE(is_signal_blocked(SIGTERM) == was_blocked);
    WAIT_UNTIL(participant.is_peer_up_to_date());
    wait_for_timer_exit();
  }
  REQUIRE(ATOMIC_LOAD(peer.deferred_send_count) >= 2);
  participant.destroy_context();
}

// test_pacing.py counts the warnings.
SCENARIO(deferred_sends_fail)
{
  Peer peer;
  peer.deferred_send_hook = [] {return false;};
  Participant participant(rmw, peer);
  participant.enter_deferred_send();
  // Once the second attempt has begun, the first failure has been recorded.
  WAIT_UNTIL(ATOMIC_LOAD(peer.deferred_send_count) >= 2);
  peer.rejects_immediate_sends = true;
  REQUIRE(participant.add_node() && participant.is_cache_up_to_date());
  peer.rejects_immediate_sends = false;
  REQUIRE(participant.add_publisher() && participant.is_peer_up_to_date());
  participant.destroy_context();
}

// The argument is the RMW's identifier. An empty one means none.
SCENARIO(print_pacing_state)
{
  Peer peer;
  const int initial_thread_count = count_threads("");
  Participant participant(rmw, peer, argument.empty() ? nullptr : argument.c_str());
  const bool is_paced = is_burst_paced(participant);
  REQUIRE(is_paced || count_threads("") == initial_thread_count);
  participant.destroy_context();
  std::puts(is_paced ? "paced" : "not paced");
}
