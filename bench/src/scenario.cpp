#include "scenario.hpp"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <random>
#include <set>

#include "rmw/qos_profiles.h"

namespace bench
{
namespace
{

constexpr size_t kNodesPerParticipant = 5;
// The last byte of an RTPS entity id.
constexpr uint8_t kWriterKind = 0x03, kReaderKind = 0x04, kParticipantKind = 0xc1;

struct NameAndType
{
  std::string name;
  std::string type;
};

const NameAndType kServices[] = {
  {"describe_parameters", "rcl_interfaces::srv::dds_::DescribeParameters"},
  {"get_parameter_types", "rcl_interfaces::srv::dds_::GetParameterTypes"},
  {"get_parameters", "rcl_interfaces::srv::dds_::GetParameters"},
  {"list_parameters", "rcl_interfaces::srv::dds_::ListParameters"},
  {"set_parameters", "rcl_interfaces::srv::dds_::SetParameters"},
  {"set_parameters_atomically", "rcl_interfaces::srv::dds_::SetParametersAtomically"},
  {"get_type_description", "type_description_interfaces::srv::dds_::GetTypeDescription"},
};

const NameAndType kTopics[] = {
  {"image_raw", "sensor_msgs::msg::dds_::Image_"},
  {"camera_info", "sensor_msgs::msg::dds_::CameraInfo_"},
  {"points", "sensor_msgs::msg::dds_::PointCloud2_"},
  {"scan", "sensor_msgs::msg::dds_::LaserScan_"},
  {"joint_states", "sensor_msgs::msg::dds_::JointState_"},
  {"odom", "nav_msgs::msg::dds_::Odometry_"},
  {"plan", "nav_msgs::msg::dds_::Path_"},
  {"cmd_vel", "geometry_msgs::msg::dds_::Twist_"},
  {"goal_pose", "geometry_msgs::msg::dds_::PoseStamped_"},
  {"diagnostics", "diagnostic_msgs::msg::dds_::DiagnosticArray_"},
  {"status", "std_msgs::msg::dds_::String_"},
};

const NameAndType kRosoutTopic = {"rt/rosout", "rcl_interfaces::msg::dds_::Log_"};
const NameAndType kEventsTopic =
  {"rt/parameter_events", "rcl_interfaces::msg::dds_::ParameterEvent_"};

const std::string kNodeNames[] = {
  "camera", "lidar_driver", "planner", "controller_server", "ekf", "state_publisher", "mapper"};

Node create_empty_node(size_t node_index)
{
  return {
    kNodeNames[node_index % std::size(kNodeNames)] + "_" + std::to_string(node_index),
    "/robot_" + std::to_string(node_index / 20), {}};
}

NameAndType get_published_topic(size_t node_index, size_t publisher_index)
{
  const Node node = create_empty_node(node_index);
  const auto & [name, type] =
    kTopics[(node_index * kPublishersPerNode + publisher_index) % std::size(kTopics)];
  return {"rt" + node.node_namespace + "/" + node.name + "/" + name, type};
}

/// Uses Fast DDS's layout: vendor, host, process, participant, then a counter and a kind.
rmw_gid_t create_gid(size_t process_index, size_t entity_id, uint8_t kind)
{
  const auto get_byte = [](size_t value, int index) -> uint8_t {return value >> 8 * index;};
  const uint8_t bytes[] = {
    0x01, 0x0f, 0xa7, 0x3c, get_byte(process_index, 0), get_byte(process_index, 1), 0x5e, 0x21,
    0, 0, 0, 0, get_byte(entity_id, 2), get_byte(entity_id, 1), get_byte(entity_id, 0), kind};
  rmw_gid_t gid{};
  std::copy(std::begin(bytes), std::end(bytes), gid.data);
  return gid;
}

/// A node with 25 endpoints. `entity_id` is the last id that its participant has assigned.
Node create_node(size_t node_index, size_t node_count, size_t & entity_id)
{
  const size_t process_index = node_index / kNodesPerParticipant;
  Node node = create_empty_node(node_index);
  const auto add_endpoint = [&](const NameAndType & topic, bool is_reader, size_t depth) {
      Endpoint & endpoint = node.endpoints.emplace_back();
      endpoint.gid = create_gid(process_index, ++entity_id, is_reader ? kReaderKind : kWriterKind);
      endpoint.participant_gid = create_gid(process_index, 1, kParticipantKind);
      endpoint.topic = topic.name;
      endpoint.type = topic.type;
      endpoint.is_reader = is_reader;
      // The values that discovery reports for a default profile.
      rmw_qos_profile_t & qos = endpoint.qos = rmw_qos_profile_default;
      qos.depth = depth;
      qos.liveliness = RMW_QOS_POLICY_LIVELINESS_AUTOMATIC;
      qos.deadline = qos.lifespan = qos.liveliness_lease_duration = RMW_DURATION_INFINITE;
#if HAS_TYPE_HASH
      endpoint.type_hash.version = 1;
      std::minstd_rand generator(std::hash<std::string>{}(topic.type));
      std::generate_n(endpoint.type_hash.value, ROSIDL_TYPE_HASH_SIZE, generator);
#endif
    };

  for (const auto & [name, type] : kServices) {
    const std::string service = node.node_namespace + "/" + node.name + "/" + name;
    add_endpoint({"rq" + service + "Request", type + "_Request_"}, true, 1000);
    add_endpoint({"rr" + service + "Reply", type + "_Response_"}, false, 1000);
  }
  add_endpoint(kRosoutTopic, false, 1000);
  node.endpoints.back().qos.durability = RMW_QOS_POLICY_DURABILITY_TRANSIENT_LOCAL;
  add_endpoint(kEventsTopic, false, 1000);
  add_endpoint(kEventsTopic, true, 1000);
  for (size_t index = 0; index < kPublishersPerNode; ++index) {
    const size_t depth = index % 2 ? 10 : 5;
    add_endpoint(get_published_topic(node_index, index), false, depth);
    const size_t source_index = (node_index + 1 + 2 * index) % node_count;
    add_endpoint(get_published_topic(source_index, index), true, depth);
  }
  return node;
}

/// Returns copies in the same order in every run. They are allocated in that order, so iterating
/// over them causes no cache misses.
template<typename Item>
std::vector<Item> make_shuffled_copy(std::vector<Item> items)
{
  std::shuffle(items.begin(), items.end(), std::mt19937(1));
  return {items.begin(), items.end()};
}

}  // namespace

Scenario::Scenario(size_t node_count)
{
  size_t entity_id = 0;
  for (size_t index = 0; index < node_count; ++index) {
    if (index % kNodesPerParticipant == 0) {
      participants.push_back({create_gid(participants.size(), 1, kParticipantKind), {}});
      entity_id = 0;
    }
    participants.back().nodes.push_back(create_node(index, node_count, entity_id));
    for (size_t publisher_index = 0; publisher_index < kPublishersPerNode; ++publisher_index) {
      single_publisher_topics.push_back(get_published_topic(index, publisher_index).name);
    }
  }

  std::set<std::string> topic_names;
  for (const Participant & participant : participants) {
    for (const Node & node : participant.nodes) {
      nodes.push_back(&node);
      for (const Endpoint & endpoint : node.endpoints) {
        endpoints.push_back(&endpoint);
        topic_names.insert(endpoint.topic);
      }
    }
  }
  nodes = make_shuffled_copy(nodes);
  dds_topics = make_shuffled_copy<std::string>({topic_names.begin(), topic_names.end()});
  single_publisher_topics = make_shuffled_copy(single_publisher_topics);
}

}  // namespace bench
