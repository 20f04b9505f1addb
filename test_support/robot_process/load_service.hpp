// A service that loads and unloads nodes as a component container does, and a client that queries
// the graph as soon as each reply arrives.

#ifndef LOAD_SERVICE_HPP_
#define LOAD_SERVICE_HPP_

#include <chrono>
#include <functional>
#include <string>

#include "node.hpp"

namespace bench
{

class LoadService : NonCopyable
{
public:
  explicit LoadService(const Node & node);
  ~LoadService() {check_ok(rmw_destroy_service(node_, service_));}

  /// Waits for one request. `handler` loads or unloads a node, and returns its name.
  void handle_request(const std::function<std::string(bool is_load)> & handler);

private:
  rmw_node_t * node_;
  rmw_service_t * service_;
};

struct StaleCounts
{
  size_t missing_node_count = 0;
  size_t missing_services_count = 0;
  size_t stale_node_count = 0;
};

class LoadClient : NonCopyable
{
public:
  /// Returns once the service is available.
  explicit LoadClient(const Node & node);
  ~LoadClient() {check_ok(rmw_destroy_client(node_, client_));}

  /// Loads `node_count` nodes, `interval` apart, and then unloads them with no interval.
  StaleCounts count_stale_results(size_t node_count, std::chrono::milliseconds interval);

private:
  std::string call_service(bool is_load);

  rmw_node_t * node_;
  rmw_client_t * client_;
};

}  // namespace bench

#endif  // LOAD_SERVICE_HPP_
