// Queries of a process's graph, through the rmw interface.

#ifndef GRAPH_HPP_
#define GRAPH_HPP_

#include <functional>
#include <string>
#include <vector>

#include "node.hpp"

namespace bench
{

/// Evaluates `condition` every 5 ms until it is true. Throws after 40 s, naming `description`.
void poll_until(const std::function<bool()> & condition, const std::string & description);

/// Returns once `observer` lists exactly these numbers of nodes, and every endpoint of each robot
/// node with its owner. With no robot node, no topic or service may remain.
void wait_for_graph(const Node & observer, size_t robot_node_count, size_t idle_node_count);

bool is_node_listed(const rmw_node_t * observer, const std::string & name);

/// Waits until `topic` has a publisher, and returns whether the first result has its node name.
bool is_publisher_node_known(const Node & observer, const std::string & topic);

/// Returns one line for each node, and one for each endpoint of a topic or a service.
std::vector<std::string> describe_graph(const Node & observer);

}  // namespace bench

#endif  // GRAPH_HPP_
