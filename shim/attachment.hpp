// Attaches the Rust graph to a GraphCache that has stock's layout.
//
// A prebuilt RMW has stock's constructor, destructor and set_on_change_callback compiled in, so the
// shim is not called when a cache is constructed or destroyed, and has no member of its own.
//
// - The first change creates an Attachment. Its address is stored in a word that the constructor
//   zeroes and the destructor ignores: the node count of an empty std::map.
// - The std::function member holds an Owner, and the user's callback moves into the attachment.
//   The compiled-in destructor destroys the Owner, which deletes the attachment.
// - The compiled-in setter destroys the Owner too, but holds the cache's mutex, which is how the
//   two are distinguished. The new callback then moves into the attachment, and a new Owner is
//   installed. An Owner must stay in the member, or its destruction would be misinterpreted.
// - Stock's setter with a literal nullptr clears the member after the Owner is destroyed, so no
//   new one can be installed, and the destructor may follow with no further call. The cache is then
//   *orphaned*: the graph is serialized into stock's participant map, which the destructor frees,
//   and the next call deserializes it. If a Reference is alive, the graph stays instead, and the
//   Reference installs an Owner when it is destroyed.
#ifndef ATTACHMENT_HPP_
#define ATTACHMENT_HPP_

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>

#include "rmw_dds_common/graph_cache.hpp"
#include "rmw_dds_common_rs.h"

namespace rmw_dds_common::detail
{

class Attachment
{
public:
  /// Holds a cache's mutex, with an attachment and its Owner installed.
  class Lock
  {
public:
    explicit Lock(GraphCache & cache)
    : lock_(cache.mutex_), attachment_(attach_to_cache(cache)) {}

    const rdc_graph_cache_t * get_graph() const {return &attachment_->graph_;}

    void run_callback() const
    {
      if (attachment_->callback_) {
        attachment_->callback_();
      }
    }

    void clear_callback() const {attachment_->callback_ = nullptr;}

private:
    std::lock_guard<std::mutex> lock_;
    Attachment * attachment_;
  };

  /// Keeps a cache's graph alive without its mutex, which is taken only if the cache is orphaned.
  class Reference
  {
public:
    explicit Reference(const GraphCache & cache) noexcept;
    Reference(const Reference &) = delete;
    Reference & operator=(const Reference &) = delete;
    ~Reference();

    /// An empty graph if the cache was never changed. Null if an allocation failed.
    const rdc_graph_cache_t * get_graph() const {return graph_;}

private:
    GraphCache & cache_;
    const rdc_graph_cache_t * graph_ = nullptr;
    rdc_graph_cache_t empty_graph_{};
  };

  /// Differs for each graph that any cache has had; zero if `cache` has none. The caller holds a
  /// Lock or a Reference.
  static uint64_t get_graph_id(GraphCache & cache)
  {
    const Attachment * attachment = __atomic_load_n(get_attachment_slot(cache), __ATOMIC_ACQUIRE);
    return attachment != nullptr ? attachment->graph_id_ : 0;
  }

private:
  class Owner;

  /// The state word holds this flag, plus kReferenceIncrement for each live Reference.
  static constexpr uintptr_t kOrphanedFlag = 1;
  static constexpr uintptr_t kReferenceIncrement = 2;

  explicit Attachment(GraphCache & cache);
  ~Attachment();

  // The node count is the last word of a libstdc++ map.
  static Attachment ** get_attachment_slot(GraphCache & cache)
  {
    return reinterpret_cast<Attachment **>(&cache.data_writers_ + 1) - 1;
  }

  static uintptr_t * get_state_slot(GraphCache & cache)
  {
    return reinterpret_cast<uintptr_t *>(&cache.data_readers_ + 1) - 1;
  }

  static Attachment * attach_to_cache(GraphCache & cache);
  static bool try_restore_owner(GraphCache & cache) noexcept;
  void install_owner();
  void on_owner_destroyed(const Owner & owner) noexcept;

  inline static std::atomic<uint64_t> next_graph_id_{1};

  const uint64_t graph_id_ = next_graph_id_++;
  rdc_graph_cache_t graph_{};
  GraphCache & cache_;
  /// Guarded by the cache's mutex.
  std::function<void()> callback_;
};

}  // namespace rmw_dds_common::detail

#endif  // ATTACHMENT_HPP_
