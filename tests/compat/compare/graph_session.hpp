// Random calls on one Context. It models the graph state needed to avoid the intended differences
// from stock that docs/differences.md lists.

#ifndef COMPARE__GRAPH_SESSION_HPP_
#define COMPARE__GRAPH_SESSION_HPP_

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "compare/inputs.hpp"

namespace compare
{

using GidBytes = std::vector<uint8_t>;

inline GidBytes to_gid_bytes(const uint8_t * gid_data)
{
  return {gid_data, gid_data + RMW_GID_STORAGE_SIZE};
}

struct Participant
{
  /// Returns the first node with `target`'s name, which is the one that local calls modify.
  std::vector<Node>::iterator find_node(const Node & target);
  /// Stock drops the endpoints of a removed node if another node has the same name.
  bool does_removal_drop_endpoints(const Node & target);
  /// Stock keeps a reader whose GID is passed as a publisher that the node does not have.
  bool has_only_reader(const Node & target, const rmw_gid_t & endpoint);
  void update_association(
    const Node & target, bool is_reader, const rmw_gid_t & endpoint, bool is_addition);

  rmw_gid_t gid{};
  bool is_known = false;
  bool has_departed = false;
  bool has_announced = false;
  bool has_announced_nodes = false;
  std::vector<Node> nodes;
};

inline bool has_same_name(const Node & left, const Node & right)
{
  return left.node_name == right.node_name && left.node_namespace == right.node_namespace;
}

class GraphSession
{
public:
  explicit GraphSession(Random & random);
  ~GraphSession();

  void make_random_call();

private:
  /// Thrown by callbacks.
  struct TestException {};

  // graph_session.cpp
  std::string choose_topic();
  std::string choose_type();
  Node generate_node();
  Demangler choose_demangler();
  const rmw_gid_t & choose_endpoint() {return random_.choose_element(endpoints_);}
  void replace_callback();

  // discovery.cpp
  void add_endpoint();
  void remove_endpoint();
  void add_participant();
  void remove_participant();
  void announce_nodes();

  // local.cpp
  void update_local_node();
  void update_local_endpoint();
  void call_context_method();

  // queries.cpp
  void count_endpoints();
  void get_info_by_topic();
  void get_names_and_types();
  void get_names_and_types_by_node();
  void list_nodes();
  void dump_cache();
  void make_invalid_query();
  void get_info_by_service();

  Random & random_;
  Context context_{};
  GraphCache & cache_ = context_.graph_cache;
  std::vector<Participant> participants_;  // The first is the Context's own.
  std::vector<rmw_gid_t> endpoints_;
  std::set<GidBytes> readers_with_service_hash_;
  std::map<GidBytes, const Participant *> endpoint_owners_[2];  // Of writers, then of readers.
  size_t unusual_name_period_;
  size_t callback_sum_ = 0;
  bool callback_is_null_ = false;
  bool callback_throws_ = false;
};

}  // namespace compare

#endif  // COMPARE__GRAPH_SESSION_HPP_
