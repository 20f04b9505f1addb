// Wraps the RMW's publish callback, to count the announcements that this process sends, and to drop
// them while `is_forwarding` is false.
// On Humble the RMW publishes directly, and the filter is not called.

#ifndef PUBLISH_FILTER_HPP_
#define PUBLISH_FILTER_HPP_

#include <atomic>
#include <cstddef>

namespace bench
{

struct PublishFilter
{
  /// Set this before a process creates its first node, for which the RMW sets a new callback.
  bool expects_new_callback = false;
  std::atomic<bool> is_forwarding{true};
  std::atomic<size_t> sent_count{0};
};

extern PublishFilter publish_filter;

}  // namespace bench

#endif  // PUBLISH_FILTER_HPP_
