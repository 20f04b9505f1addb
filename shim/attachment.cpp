#include "attachment.hpp"

#include <pthread.h>
#include <unistd.h>

#include <cstddef>
#include <exception>
#include <string>
#include <type_traits>
#include <utility>

#include "bridge.hpp"

namespace rmw_dds_common::detail
{

static_assert(
  offsetof(std::_Rb_tree_header, _M_node_count) + sizeof(void *) == sizeof(std::_Rb_tree_header) &&
  sizeof(GraphCache::EntityGidToInfo) == sizeof(void *) + sizeof(std::_Rb_tree_header),
  "the node count must be the last word of a std::map");
static_assert(
  std::is_trivially_destructible_v<std::mutex>,
  "a cache's mutex must be usable while its callback member is destroyed");

class Attachment::Owner
{
public:
  Owner() = default;
  // std::function requires a copy constructor. A copy owns nothing.
  Owner(const Owner &) {}
  Owner & operator=(const Owner &) = delete;

  ~Owner()
  {
    if (attachment != nullptr) {
      attachment->on_owner_destroyed(*this);
    }
  }

  // Only stock's library would call the member.
  void operator()() const {}

  Attachment * attachment = nullptr;
};

Attachment::Attachment(GraphCache & cache)
: cache_(cache)
{
  if (cache.participants_.empty()) {
    throw_on_error(rdc_graph_cache_init(&graph_));
  } else {
    const std::string & data = cache.participants_.begin()->second.enclave;
    throw_on_error(rdc_graph_cache_init_from_serialized(&graph_, data.data(), data.size()));
    cache.participants_.clear();
  }
}

Attachment::~Attachment()
{
  // The destructors of the callback's captures may query the cache.
  std::function<void()>().swap(callback_);
  __atomic_store_n(get_attachment_slot(cache_), nullptr, __ATOMIC_RELEASE);
  rdc_graph_cache_fini(&graph_);
}

Attachment * Attachment::attach_to_cache(GraphCache & cache)
{
  Attachment * attachment = *get_attachment_slot(cache);
  if (attachment == nullptr) {
    attachment = new Attachment(cache);
    __atomic_store_n(get_attachment_slot(cache), attachment, __ATOMIC_RELEASE);
  }
  if (cache.on_change_callback_.target<Owner>() == nullptr) {
    attachment->install_owner();
  }
  return attachment;
}

bool Attachment::try_restore_owner(GraphCache & cache) noexcept
try {
  const Lock lock(cache);
  return true;
} catch (const std::exception &) {
  return false;
}

void Attachment::install_owner()
{
  std::function<void()> replacement = Owner();
  replacement.target<Owner>()->attachment = this;
  replacement.swap(cache_.on_change_callback_);
  callback_ = std::move(replacement);
  __atomic_fetch_and(get_state_slot(cache_), ~kOrphanedFlag, __ATOMIC_RELEASE);
}

void Attachment::on_owner_destroyed(const Owner & owner) noexcept
try {
  // std::mutex::try_lock is undefined on a mutex that this thread holds.
  pthread_mutex_t * mutex = cache_.mutex_.native_handle();
  if (pthread_mutex_trylock(mutex) == 0) {
    pthread_mutex_unlock(mutex);
    delete this;
    return;
  }
  // Another thread is in a change, so this is the destructor, in exit() or in a forked child. The
  // graph may be locked and is not freed. glibc records no owner for an elided lock.
  if (mutex->__data.__owner != 0 && mutex->__data.__owner != gettid()) {
    return;
  }
  callback_ = nullptr;
  if (cache_.on_change_callback_.target<Owner>() != &owner) {
    install_owner();
  } else if (__atomic_fetch_or(get_state_slot(cache_), kOrphanedFlag, __ATOMIC_ACQ_REL) == 0) {
    // No Reference is alive, and a new one waits for the mutex.
    std::string data = make_string(rdc_graph_cache_serialize, &graph_);
    cache_.participants_[rmw_gid_t{}].enclave = std::move(data);
    delete this;
  }
} catch (const std::exception &) {
  // The attachment is intact, and the next change installs an Owner.
}

Attachment::Reference::Reference(const GraphCache & cache) noexcept
: cache_(const_cast<GraphCache &>(cache))
{
  const auto state =
    __atomic_fetch_add(get_state_slot(cache_), kReferenceIncrement, __ATOMIC_ACQ_REL);
  const bool is_restored = !(state & kOrphanedFlag) || try_restore_owner(cache_);
  if (const Attachment * attachment =
    __atomic_load_n(get_attachment_slot(cache_), __ATOMIC_ACQUIRE))
  {
    graph_ = &attachment->graph_;
  } else if (is_restored && rdc_graph_cache_init(&empty_graph_) == RMW_RET_OK) {
    graph_ = &empty_graph_;
  }
}

Attachment::Reference::~Reference()
{
  if (graph_ == &empty_graph_) {
    rdc_graph_cache_fini(&empty_graph_);
  }
  const auto state =
    __atomic_fetch_sub(get_state_slot(cache_), kReferenceIncrement, __ATOMIC_ACQ_REL);
  if (state & kOrphanedFlag) {
    try_restore_owner(cache_);
  }
}

}  // namespace rmw_dds_common::detail
