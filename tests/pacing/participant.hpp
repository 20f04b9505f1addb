// A context of a mock RMW, and a peer that records its announcements.

#ifndef PARTICIPANT_HPP_
#define PARTICIPANT_HPP_

#include <dlfcn.h>

#include <functional>
#include <string>

#include "mock_rmw.h"
#include "rcutils/error_handling.h"
#include "support/host.h"

constexpr char kPacedRmwIdentifier[] = "rmw_fastrtps_cpp";
constexpr size_t kMaxUnpacedEndpoints = 256;
/// The minimum and maximum delay from the last change to the start of a deferred send.
constexpr useconds_t kIdleTimeoutMicroseconds = 3000, kMaxSendIntervalMicroseconds = 80000;

/// The mock RMW's library. Only it links rmw_dds_common.
class RmwLibrary
{
public:
  explicit RmwLibrary(std::string path)
  : path_(std::move(path)) {load_library();}

  void load_library()
  {
    handle_ = dlopen(path_.c_str(), RTLD_NOW);
    if (handle_ == nullptr) {
      require_true(false, dlerror(), __FILE__, __LINE__);
    }
    functions_ = static_cast<const mock_rmw_t *>(dlsym(handle_, MOCK_RMW_SYMBOL));
  }

  void unload_library()
  {
    REQUIRE(dlclose(handle_) == 0);
    REQUIRE(dlopen(path_.c_str(), RTLD_NOW | RTLD_NOLOAD) == nullptr);
  }

  const mock_rmw_t * operator->() const {return functions_;}

private:
  std::string path_;
  void * handle_;
  const mock_rmw_t * functions_;
};

/// A subscriber of ros_discovery_info. Threads access its fields by ATOMIC_LOAD and ATOMIC_STORE.
struct Peer
{
  /// Whether this thread is inside an update. A send on any other thread is a deferred one.
  static inline thread_local bool is_updating = false;
  static inline thread_local size_t immediate_send_count = 0;

  static rmw_ret_t receive_announcement(void * state, summary_t announcement)
  {
    Peer & peer = *static_cast<Peer *>(state);
    REQUIRE(!ATOMIC_LOAD(peer.is_closed));
    REQUIRE(!__atomic_exchange_n(&peer.is_receiving, true, __ATOMIC_RELAXED));
    REQUIRE(announcement.participant_id == peer.participant_id);
    REQUIRE(!rcutils_error_is_set());
    bool is_accepted = true;
    if (is_updating) {
      ++immediate_send_count;
      is_accepted = !peer.rejects_immediate_sends;
    } else if (ATOMIC_LOAD(peer.is_hook_enabled)) {
      ATOMIC_STORE(peer.deferred_send_count, ATOMIC_LOAD(peer.deferred_send_count) + 1);
      is_accepted = peer.deferred_send_hook();
    }
    if (is_accepted) {
      ATOMIC_STORE(peer.node_count, announcement.node_count);
      ATOMIC_STORE(peer.gid_count, announcement.gid_count);
    } else {
      RCUTILS_SET_ERROR_MSG("injected publish failure");
    }
    ATOMIC_STORE(peer.is_receiving, false);
    return is_accepted ? RMW_RET_OK : RMW_RET_ERROR;
  }

  /// A send that is in progress, or that begins later, aborts the test.
  void close_connection()
  {
    ATOMIC_STORE(is_closed, true);
    REQUIRE(!ATOMIC_LOAD(is_receiving));
  }

  uint8_t participant_id = 1;
  /// While `is_hook_enabled`, this runs inside each deferred send, which fails if it returns false.
  std::function<bool()> deferred_send_hook = [] {return true;};
  bool is_hook_enabled = true;
  bool rejects_immediate_sends = false;

  /// The size of the last accepted announcement.
  size_t node_count = 0;
  size_t gid_count = 0;
  /// The number of calls of `deferred_send_hook`.
  size_t deferred_send_count = 0;
  bool is_receiving = false;
  bool is_closed = false;
};

/// One context. It has no destructor, so that each scenario chooses the order of teardown.
class Participant
{
public:
  Participant(const RmwLibrary & rmw, Peer & peer, const char * identifier = kPacedRmwIdentifier)
  : rmw_(rmw), context_(rmw->create_context()) {connect_to_peer(peer, identifier, true);}

  void connect_to_peer(Peer & peer, const char * identifier, bool replaces_callback)
  {
    const connection_t connection{identifier, peer.participant_id, Peer::receive_announcement,
      &peer};
    rmw_->connect_participant(context_, connection, replaces_callback);
    peer_ = &peer;
    node_count_ = gid_count_ = 0;
  }

  // Each of the next four methods returns whether a send was attempted before the call returned.

  bool add_node()
  {
    return apply_update(node_count_, true, [this] {return change_node(true, node_count_);});
  }

  /// Removes the newest node. The first node owns all publishers.
  bool remove_node()
  {
    gid_count_ = node_count_ == 1 ? 0 : gid_count_;
    return apply_update(node_count_, false, [this] {return change_node(false, node_count_ - 1);});
  }

  bool add_publisher()
  {
    return apply_update(gid_count_, true, [this] {return change_publisher(true, gid_count_);});
  }

  bool remove_publisher()
  {
    const size_t index = gid_count_ - 1;
    return apply_update(gid_count_, false, [&] {return change_publisher(false, index);});
  }

  /// Adds publishers until one is deferred.
  void defer_change()
  {
    while (node_count_ < 2) {
      add_node();
    }
    const size_t max_gid_count = gid_count_ + 10000;
    while (add_publisher()) {
      REQUIRE(gid_count_ < max_gid_count);
    }
  }

  /// Defers a change, and returns once the hook has been entered. No update overlaps the hook, so
  /// it may block, and no update interrupts a series of failures.
  void enter_deferred_send()
  {
    const size_t initial_count = ATOMIC_LOAD(peer_->deferred_send_count);
    const auto has_entered = [&] {return ATOMIC_LOAD(peer_->deferred_send_count) > initial_count;};
    while (!has_entered()) {
      ATOMIC_STORE(peer_->is_hook_enabled, false);
      defer_change();
      ATOMIC_STORE(peer_->is_hook_enabled, true);
      WAIT_UNTIL(has_entered() || is_peer_up_to_date());
    }
  }

  void remove_all_nodes()
  {
    while (node_count_ > 0) {
      REQUIRE(remove_node());
    }
  }

  bool is_peer_up_to_date() const
  {
    return ATOMIC_LOAD(peer_->node_count) == node_count_ &&
           ATOMIC_LOAD(peer_->gid_count) == gid_count_;
  }

  bool is_cache_up_to_date() const {return rmw_->count_nodes(context_) == node_count_;}
  void finalize_context_during_wait() {rmw_->finalize_context_during_wait(context_);}

  void destroy_writer()
  {
    peer_->close_connection();
    rmw_->destroy_writer(context_);
  }

  void destroy_context()
  {
    rmw_->destroy_context(context_);
    peer_->close_connection();
  }

private:
  rmw_ret_t change_node(bool is_addition, size_t index)
  {
    return rmw_->change_node(context_, is_addition, std::to_string(index).c_str());
  }

  rmw_ret_t change_publisher(bool is_addition, size_t index)
  {
    return rmw_->change_publisher(context_, is_addition, "0", index);
  }

  template<typename Update>
  bool apply_update(size_t & entity_count, bool is_addition, Update run_update)
  {
    const size_t initial_send_count = Peer::immediate_send_count;
    Peer::is_updating = true;
    const rmw_ret_t result = run_update();
    Peer::is_updating = false;
    const bool was_sent = Peer::immediate_send_count != initial_send_count;
    const bool has_failed = was_sent && peer_->rejects_immediate_sends;
    REQUIRE(result == (has_failed ? RMW_RET_ERROR : RMW_RET_OK));
    REQUIRE(rcutils_error_is_set() == has_failed);
    rcutils_reset_error();
    // A failed addition is rolled back, and a failed removal is not.
    entity_count += is_addition ? !has_failed : -1;
    return was_sent;
  }

  const RmwLibrary & rmw_;
  void * context_;
  Peer * peer_;
  size_t node_count_ = 0;
  size_t gid_count_ = 0;
};

/// The timer thread ends only when nothing is pending, so no send can follow this.
inline void wait_for_timer_exit()
{
  // A thread that has just started may not have its name yet.
  usleep(kMaxSendIntervalMicroseconds);
  WAIT_UNTIL(count_threads(PACING_THREAD_NAME) == 0);
}

#endif  // PARTICIPANT_HPP_
