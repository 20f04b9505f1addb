// A subscription to ros_discovery_info that counts the bytes that arrive. Fast DDS sends through
// shared memory on one host, so the loopback interface does not show them.

#ifndef ANNOUNCEMENT_COUNTER_HPP_
#define ANNOUNCEMENT_COUNTER_HPP_

#include <atomic>
#include <thread>

#include "node.hpp"

namespace bench
{

class AnnouncementCounter : NonCopyable
{
public:
  explicit AnnouncementCounter(const Node & node);
  ~AnnouncementCounter();

  size_t get_byte_count() const {return byte_count_;}

private:
  void receive_announcements();

  rmw_node_t * node_;
  rmw_subscription_t * subscription_;
  std::atomic<size_t> byte_count_{0};
  std::atomic<bool> is_stopped_{false};
  std::thread thread_;
};

}  // namespace bench

#endif  // ANNOUNCEMENT_COUNTER_HPP_
