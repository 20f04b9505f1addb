// Forks while a send is pending or in progress.

#include <mutex>
#include <thread>

#include "scenarios.hpp"

namespace
{

/// Acquired by a fork handler that is registered before the library is loaded, and so runs after
/// the library's own.
std::mutex program_mutex;
bool is_in_program_handler = false;
const int program_handler_status = pthread_atfork(
  [] {
    ATOMIC_STORE(is_in_program_handler, true);
    program_mutex.lock();
  }, [] {program_mutex.unlock();}, [] {program_mutex.unlock();});

/// The child has no timer thread. `variant_index` selects which of its optional steps run.
[[noreturn]] void run_child(
  RmwLibrary & rmw, Participant & inherited_participant, size_t variant_index)
{
  for (int change_index = 0; variant_index % 4 < 2 && change_index < 3; ++change_index) {
    REQUIRE(inherited_participant.add_publisher() && inherited_participant.is_peer_up_to_date());
  }
  Peer peer;
  Participant new_participant(rmw, peer);
  REQUIRE(new_participant.add_node());
  // A new context defers sends. ThreadSanitizer forbids new threads in this child.
  if (!kIsSanitized && variant_index % 5 == 0) {
    new_participant.defer_change();
    WAIT_UNTIL(new_participant.is_peer_up_to_date());
  }
  new_participant.destroy_context();
  if (variant_index % 2) {
    inherited_participant.destroy_context();
  }
  std::exit(0);
}

}  // namespace

// A send holds DDS's locks, so no child may inherit one in progress.
SCENARIO(process_forks)
{
  static bool is_send_released;
  REQUIRE(pthread_atfork([] {ATOMIC_STORE(is_send_released, true);}, nullptr, nullptr) == 0);
  Peer peer;
  peer.deferred_send_hook = [] {
      WAIT_UNTIL(ATOMIC_LOAD(is_send_released));
      return usleep(1500) == 0;
    };
  Participant participant(rmw, peer);
  const size_t round_count = std::stoul(argument);
  for (size_t index = 0; index < round_count; ++index) {
    // A sanitizer's allocator is not fork-safe while the timer thread is inside it.
    if (kIsSanitized || index % 3 == 0) {
      ATOMIC_STORE(is_send_released, false);
      participant.enter_deferred_send();
    } else {
      participant.defer_change();
      usleep(index % 60 * 100);
    }
    const pid_t child = start_child_without_leak_check();
    if (child == 0) {
      REQUIRE(!ATOMIC_LOAD(peer.is_receiving));
      run_child(rmw, participant, index);
    }
    REQUIRE(join_child(child) == 0);
    WAIT_UNTIL(participant.is_peer_up_to_date());
  }
  participant.destroy_context();
  std::printf("%zu rounds\n", round_count);
}

SCENARIO(fork_does_not_wait_forever_for_a_blocked_send)
{
  bool is_send_released = false;
  Peer peer;
  peer.deferred_send_hook = [&] {
      WAIT_UNTIL(ATOMIC_LOAD(is_send_released));
      return true;
    };
  Participant participant(rmw, peer);
  participant.enter_deferred_send();
  const pid_t child = start_child_without_leak_check();
  if (child == 0) {
    peer.is_receiving = false;
    run_child(rmw, participant, 1);
  }
  REQUIRE(join_child(child) == 0);
  ATOMIC_STORE(is_send_released, true);
  participant.destroy_context();
}

SCENARIO(no_call_waits_for_a_fork)
{
  REQUIRE(program_handler_status == 0);
  alarm(TIMEOUT_SECONDS);
  Peer peer, new_peer;
  // The failure keeps the timer thread running.
  peer.deferred_send_hook = [] {return false;};
  Participant participant(rmw, peer);
  participant.enter_deferred_send();

  program_mutex.lock();
  std::thread forking_thread([] {
      const pid_t child = start_child();
      if (child == 0) {
        _exit(0);
      }
      REQUIRE(join_child(child) == 0);
    });
  WAIT_UNTIL(ATOMIC_LOAD(is_in_program_handler));
  Participant new_participant(rmw, new_peer);
  REQUIRE(new_participant.add_node());
  for (size_t index = 0; index < 2 * kMaxUnpacedEndpoints; ++index) {
    REQUIRE(new_participant.add_publisher());
  }
  new_participant.destroy_context();
  participant.destroy_context();
  program_mutex.unlock();
  forking_thread.join();
}
