#include "graph.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <set>
#include <thread>

#include "rmw/get_node_info_and_types.h"
#include "rmw/get_service_names_and_types.h"
#include "rmw/get_topic_endpoint_info.h"
#include "rmw/get_topic_names_and_types.h"

namespace bench
{
namespace
{

using namespace std::chrono_literals;

constexpr bool kNoDemangle = true;

/// A query by node lists an endpoint only after both its DDS discovery and its announcement.
bool has_all_endpoints(const rmw_node_t * observer, const char * name)
{
  NamesAndTypes readers, writers;
  check_ok(rmw_get_subscriber_names_and_types_by_node(
      observer, &allocator, name, kRobotNamespace, kNoDemangle, &readers.value));
  if (readers.size() != kReadersPerNode) {
    return false;
  }
  check_ok(rmw_get_publisher_names_and_types_by_node(
      observer, &allocator, name, kRobotNamespace, kNoDemangle, &writers.value));
  return writers.size() == kWritersPerNode;
}

bool has_no_endpoints(const rmw_node_t * observer)
{
  // Counting publishers is cheaper than listing topics, so it runs first.
  size_t rosout_publisher_count = 0;
  check_ok(rmw_count_publishers(observer, "/rosout", &rosout_publisher_count));
  if (rosout_publisher_count > 0) {
    return false;
  }
  NamesAndTypes topics, services;
  check_ok(rmw_get_topic_names_and_types(observer, &allocator, !kNoDemangle, &topics.value));
  check_ok(rmw_get_service_names_and_types(observer, &allocator, &services.value));
  return topics.size() == 0 && services.size() == 0;
}

/// `complete_nodes` caches the nodes already checked. Stock's queries are slow, and repeating them
/// for every node at every poll would inflate its measured time.
bool is_graph_complete(
  const rmw_node_t * observer, size_t robot_node_count, size_t idle_node_count,
  std::set<std::string> & complete_nodes)
{
  NodeNames nodes;
  check_ok(rmw_get_node_names(observer, &nodes.names, &nodes.namespaces));
  if (nodes.size() != robot_node_count + idle_node_count) {
    return false;
  }
  for (size_t i = 0; i < nodes.size(); ++i) {
    const char * name = nodes.names.data[i];
    const bool is_robot_node = nodes.namespaces.data[i] == std::string(kRobotNamespace);
    if (is_robot_node && complete_nodes.count(name) == 0) {
      if (!has_all_endpoints(observer, name)) {
        return false;
      }
      complete_nodes.insert(name);
    }
  }
  return complete_nodes.size() == robot_node_count &&
         (robot_node_count > 0 || has_no_endpoints(observer));
}

std::string describe_endpoint(
  const char * role, const char * topic, const rmw_topic_endpoint_info_t & info)
{
  std::string line = std::string(role) + " " + info.node_namespace + "/" + info.node_name + " " +
    topic + " " + info.topic_type + " ";
  for (const uint8_t byte : info.endpoint_gid) {
    char digits[3];
    std::snprintf(digits, sizeof(digits), "%02x", byte);
    line += digits;
  }
  return line;
}

}  // namespace

void poll_until(const std::function<bool()> & condition, const std::string & description)
{
  const auto deadline = std::chrono::steady_clock::now() + 40s;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) {
      throw std::runtime_error("timed out waiting for " + description);
    }
    std::this_thread::sleep_for(5ms);
  }
}

void wait_for_graph(const Node & observer, size_t robot_node_count, size_t idle_node_count)
{
  std::set<std::string> complete_nodes;
  poll_until(
    [&] {
      return is_graph_complete(
        observer.get_handle(), robot_node_count, idle_node_count, complete_nodes);
    }, std::to_string(robot_node_count) + " robot nodes");
}

bool is_node_listed(const rmw_node_t * observer, const std::string & name)
{
  NodeNames nodes;
  check_ok(rmw_get_node_names(observer, &nodes.names, &nodes.namespaces));
  return std::count(nodes.names.data, nodes.names.data + nodes.size(), name) > 0;
}

bool is_publisher_node_known(const Node & observer, const std::string & topic)
{
  EndpointInfos publishers;
  poll_until(
    [&] {
      check_ok(rmw_get_publishers_info_by_topic(
        observer.get_handle(), &allocator, topic.c_str(), !kNoDemangle, &publishers.value));
      return publishers.value.size > 0;
    }, "a publisher on " + topic);
  return publishers.value.info_array[0].node_namespace == std::string(kRobotNamespace);
}

std::vector<std::string> describe_graph(const Node & observer)
{
  std::vector<std::string> lines;
  NodeNames nodes;
  check_ok(rmw_get_node_names(observer.get_handle(), &nodes.names, &nodes.namespaces));
  for (size_t i = 0; i < nodes.size(); ++i) {
    lines.push_back(std::string("node ") + nodes.namespaces.data[i] + "/" + nodes.names.data[i]);
  }

  NamesAndTypes topics;
  check_ok(
    rmw_get_topic_names_and_types(observer.get_handle(), &allocator, kNoDemangle, &topics.value));
  for (size_t i = 0; i < topics.size(); ++i) {
    const char * topic = topics.value.names.data[i];
    if (topic == std::string("ros_discovery_info")) {
      continue;
    }
    const auto add_endpoints = [&](const char * role, auto query) {
        EndpointInfos infos;
        check_ok(query(observer.get_handle(), &allocator, topic, kNoDemangle, &infos.value));
        for (size_t j = 0; j < infos.size(); ++j) {
          lines.push_back(describe_endpoint(role, topic, infos.value.info_array[j]));
        }
      };
    add_endpoints("writer", rmw_get_publishers_info_by_topic);
    add_endpoints("reader", rmw_get_subscriptions_info_by_topic);
  }
  return lines;
}

}  // namespace bench
