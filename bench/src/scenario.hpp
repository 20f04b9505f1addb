// The measured graph, as plain data that does not depend on either library.

#ifndef SCENARIO_HPP_
#define SCENARIO_HPP_

#include <cstddef>
#include <string>
#include <vector>

#include "rmw/types.h"

// Humble, whose GIDs have 24 bytes, is the only distro without type hashes.
#define HAS_TYPE_HASH (RMW_GID_STORAGE_SIZE != 24)
#if HAS_TYPE_HASH
#include "rosidl_runtime_c/type_hash.h"
#endif

namespace bench
{

constexpr size_t kPublishersPerNode = 4;
// Each node also publishes /rosout and /parameter_events.
constexpr size_t kCommonTopicCount = 2;

struct Endpoint
{
  rmw_gid_t gid;
  rmw_gid_t participant_gid;
  std::string topic;
  std::string type;
#if HAS_TYPE_HASH
  rosidl_type_hash_t type_hash;
#endif
  rmw_qos_profile_t qos;
  bool is_reader;
};

struct Node
{
  std::string name;
  std::string node_namespace;
  std::vector<Endpoint> endpoints;
};

struct Participant
{
  rmw_gid_t gid;
  std::vector<Node> nodes;
};

struct Scenario
{
  explicit Scenario(size_t node_count);
  Scenario(const Scenario &) = delete;

  std::vector<Participant> participants;
  /// In order of discovery.
  std::vector<const Endpoint *> endpoints;

  // Queries iterate over these lists. They are shuffled, so that any range is a uniform sample.
  std::vector<const Node *> nodes;
  /// Every DDS topic, including those of services.
  std::vector<std::string> dds_topics;
  std::vector<std::string> single_publisher_topics;
};

}  // namespace bench

#endif  // SCENARIO_HPP_
