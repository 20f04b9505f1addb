#ifndef RMW_DDS_COMMON__GRAPH_CACHE_HPP_
#define RMW_DDS_COMMON__GRAPH_CACHE_HPP_

// RMWs rely on several of these transitive includes.
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "rcutils/logging_macros.h"
#include "rmw/names_and_types.h"
#include "rmw/topic_endpoint_info.h"
#include "rmw/topic_endpoint_info_array.h"
#include "rmw/types.h"
#include "rmw_dds_common/gid_utils.hpp"
#include "rmw_dds_common/msg/gid.hpp"
#include "rmw_dds_common/msg/node_entities_info.hpp"
#include "rmw_dds_common/msg/participant_entities_info.hpp"
#include "rmw_dds_common/visibility_control.h"
#include "rmw_dds_common_rs_distro.h"

#ifdef RDC_SINCE_LYRICAL
#define RMW_DDS_COMMON_SERVICE_HASH , const rosidl_type_hash_t * service_type_hash = nullptr
#else
#define RMW_DDS_COMMON_SERVICE_HASH
#endif

#ifdef RDC_SINCE_JAZZY
#define RMW_DDS_COMMON_WITHOUT_HASH [[deprecated("use the overload that takes a type hash")]]
#else
#define RMW_DDS_COMMON_WITHOUT_HASH
#endif

namespace rmw_dds_common
{

namespace detail
{
class Attachment;
}  // namespace detail

// Stock's element types. They are here for source compatibility: the cache stores none of them.

struct ParticipantInfo
{
  msg::ParticipantEntitiesInfo::_node_entities_info_seq_type node_entities_info_seq;
  std::string enclave;
};

struct EntityInfo
{
  std::string topic_name;
  std::string topic_type;
#ifdef RDC_SINCE_JAZZY
  rosidl_type_hash_t topic_type_hash;
#endif
  rmw_gid_t participant_gid;
  rmw_qos_profile_t qos;

#ifdef RDC_SINCE_JAZZY
  EntityInfo(
    const std::string & name, const std::string & type, const rosidl_type_hash_t & hash,
    const rmw_gid_t & participant, const rmw_qos_profile_t & profile)
  : topic_name(name), topic_type(type), topic_type_hash(hash), participant_gid(participant),
    qos(profile) {}
#else
  EntityInfo(
    const std::string & name, const std::string & type, const rmw_gid_t & participant,
    const rmw_qos_profile_t & profile)
  : topic_name(name), topic_type(type), participant_gid(participant), qos(profile) {}
#endif
};

#ifdef RDC_SINCE_LYRICAL
struct ServiceEntityInfo
{
  rosidl_type_hash_t service_type_hash;

  explicit ServiceEntityInfo(const rosidl_type_hash_t & hash)
  : service_type_hash(hash) {}
};
#endif

/// The participants, nodes and endpoints of a ROS graph. Every method is thread-safe.
class GraphCache
{
public:
  /// Sets the callback that runs after each change. It may query the cache, but not change it.
  template<typename CallbackT>
  void set_on_change_callback(CallbackT && callback)
  {
    std::function<void()> replacement = callback;
    std::lock_guard<std::mutex> lock(mutex_);
    on_change_callback_ = std::move(replacement);
  }

  /// Clears the callback. When this returns, the callback is not running.
  RMW_DDS_COMMON_PUBLIC void clear_on_change_callback();

  // Discovery. Adding returns false for an endpoint that already exists, and removing for one that
  // does not. A call that exceeds a limit changes nothing, and writes the error to stderr.

#ifdef RDC_SINCE_JAZZY
  RMW_DDS_COMMON_PUBLIC bool add_writer(
    const rmw_gid_t & writer_gid, const std::string & topic_name, const std::string & type_name,
    const rosidl_type_hash_t & type_hash, const rmw_gid_t & participant_gid,
    const rmw_qos_profile_t & qos RMW_DDS_COMMON_SERVICE_HASH);
  RMW_DDS_COMMON_PUBLIC bool add_reader(
    const rmw_gid_t & reader_gid, const std::string & topic_name, const std::string & type_name,
    const rosidl_type_hash_t & type_hash, const rmw_gid_t & participant_gid,
    const rmw_qos_profile_t & qos RMW_DDS_COMMON_SERVICE_HASH);
  RMW_DDS_COMMON_PUBLIC bool add_entity(
    const rmw_gid_t & gid, const std::string & topic_name, const std::string & type_name,
    const rosidl_type_hash_t & type_hash, const rmw_gid_t & participant_gid,
    const rmw_qos_profile_t & qos, bool is_reader RMW_DDS_COMMON_SERVICE_HASH);
#endif

#ifndef RDC_SINCE_LYRICAL
  RMW_DDS_COMMON_WITHOUT_HASH RMW_DDS_COMMON_PUBLIC bool add_writer(
    const rmw_gid_t & writer_gid, const std::string & topic_name, const std::string & type_name,
    const rmw_gid_t & participant_gid, const rmw_qos_profile_t & qos);
  RMW_DDS_COMMON_WITHOUT_HASH RMW_DDS_COMMON_PUBLIC bool add_reader(
    const rmw_gid_t & reader_gid, const std::string & topic_name, const std::string & type_name,
    const rmw_gid_t & participant_gid, const rmw_qos_profile_t & qos);
  RMW_DDS_COMMON_WITHOUT_HASH RMW_DDS_COMMON_PUBLIC bool add_entity(
    const rmw_gid_t & gid, const std::string & topic_name, const std::string & type_name,
    const rmw_gid_t & participant_gid, const rmw_qos_profile_t & qos, bool is_reader);
#endif

  RMW_DDS_COMMON_PUBLIC bool remove_writer(const rmw_gid_t & gid);
  RMW_DDS_COMMON_PUBLIC bool remove_reader(const rmw_gid_t & gid);
  RMW_DDS_COMMON_PUBLIC bool remove_entity(const rmw_gid_t & gid, bool is_reader);

  /// Adds a participant, or sets its enclave. If it was removed, each retained node is
  /// visible while it claims an endpoint that was added since.
  RMW_DDS_COMMON_PUBLIC void add_participant(
    const rmw_gid_t & participant_gid, const std::string & enclave);

  /// Removes a participant and its nodes. A late announcement does not restore it.
  RMW_DDS_COMMON_PUBLIC bool remove_participant(const rmw_gid_t & participant_gid);

  /// Applies a peer's announcement, which replaces its nodes. An unnamed node is omitted.
  RMW_DDS_COMMON_PUBLIC void update_participant_entities(const msg::ParticipantEntitiesInfo & msg);

  // Local changes. Each returns the participant's announcement, for the RMW to publish. If the
  // participant or the node is unknown, it logs that and changes nothing.

  RMW_DDS_COMMON_PUBLIC msg::ParticipantEntitiesInfo add_node(
    const rmw_gid_t & participant_gid, const std::string & node_name,
    const std::string & node_namespace);
  RMW_DDS_COMMON_PUBLIC msg::ParticipantEntitiesInfo remove_node(
    const rmw_gid_t & participant_gid, const std::string & node_name,
    const std::string & node_namespace);

  RMW_DDS_COMMON_PUBLIC msg::ParticipantEntitiesInfo associate_writer(
    const rmw_gid_t & writer_gid, const rmw_gid_t & participant_gid,
    const std::string & node_name, const std::string & node_namespace);
  RMW_DDS_COMMON_PUBLIC msg::ParticipantEntitiesInfo dissociate_writer(
    const rmw_gid_t & writer_gid, const rmw_gid_t & participant_gid,
    const std::string & node_name, const std::string & node_namespace);
  RMW_DDS_COMMON_PUBLIC msg::ParticipantEntitiesInfo associate_reader(
    const rmw_gid_t & reader_gid, const rmw_gid_t & participant_gid,
    const std::string & node_name, const std::string & node_namespace);
  RMW_DDS_COMMON_PUBLIC msg::ParticipantEntitiesInfo dissociate_reader(
    const rmw_gid_t & reader_gid, const rmw_gid_t & participant_gid,
    const std::string & node_name, const std::string & node_namespace);

  // Queries. Outputs must be zero-initialised, and a query that fails leaves them so.

  /// Converts a DDS name to the name to report. An empty topic name omits the topic.
  /**
   * The results of a plain function are memoized, so it must be pure; a closure is called on every
   * query. If it throws, the topic is omitted or the type left unchanged, with a warning;
   * std::bad_alloc results in RMW_RET_BAD_ALLOC. It may query the cache.
   */
  using DemangleFunctionT = std::function<std::string(const std::string &)>;

  RMW_DDS_COMMON_PUBLIC rmw_ret_t get_writer_count(
    const std::string & topic_name, size_t * count) const;
  RMW_DDS_COMMON_PUBLIC rmw_ret_t get_reader_count(
    const std::string & topic_name, size_t * count) const;

  /// Describes a topic's endpoints, in the order of their GIDs.
  RMW_DDS_COMMON_PUBLIC rmw_ret_t get_writers_info_by_topic(
    const std::string & topic_name, DemangleFunctionT demangle_type,
    rcutils_allocator_t * allocator, rmw_topic_endpoint_info_array_t * endpoints_info) const;
  RMW_DDS_COMMON_PUBLIC rmw_ret_t get_readers_info_by_topic(
    const std::string & topic_name, DemangleFunctionT demangle_type,
    rcutils_allocator_t * allocator, rmw_topic_endpoint_info_array_t * endpoints_info) const;

#ifdef RDC_SINCE_LYRICAL
  /// Pairs each reader of a service with a writer of its own node.
  RMW_DDS_COMMON_PUBLIC rmw_ret_t get_clients_info_by_service(
    const rmw_topic_endpoint_info_array_t * readers_info,
    const rmw_topic_endpoint_info_array_t * writers_info,
    rcutils_allocator_t * allocator, rmw_service_endpoint_info_array_t * endpoints_info) const;
  RMW_DDS_COMMON_PUBLIC rmw_ret_t get_servers_info_by_service(
    const rmw_topic_endpoint_info_array_t * readers_info,
    const rmw_topic_endpoint_info_array_t * writers_info,
    rcutils_allocator_t * allocator, rmw_service_endpoint_info_array_t * endpoints_info) const;
#endif

  /// Lists the topics with their types, sorted.
  RMW_DDS_COMMON_PUBLIC rmw_ret_t get_names_and_types(
    DemangleFunctionT demangle_topic, DemangleFunctionT demangle_type,
    rcutils_allocator_t * allocator, rmw_names_and_types_t * topic_names_and_types) const;

  /// Lists the topics of all nodes named `node_name`, or returns RMW_RET_NODE_NAME_NON_EXISTENT.
  RMW_DDS_COMMON_PUBLIC rmw_ret_t get_writer_names_and_types_by_node(
    const std::string & node_name, const std::string & namespace_,
    DemangleFunctionT demangle_topic, DemangleFunctionT demangle_type,
    rcutils_allocator_t * allocator, rmw_names_and_types_t * topic_names_and_types) const;
  RMW_DDS_COMMON_PUBLIC rmw_ret_t get_reader_names_and_types_by_node(
    const std::string & node_name, const std::string & namespace_,
    DemangleFunctionT demangle_topic, DemangleFunctionT demangle_type,
    rcutils_allocator_t * allocator, rmw_names_and_types_t * topic_names_and_types) const;

  RMW_DDS_COMMON_PUBLIC size_t get_number_of_nodes() const;

  /// Lists the nodes. `enclaves` may be null.
  RMW_DDS_COMMON_PUBLIC rmw_ret_t get_node_names(
    rcutils_string_array_t * node_names, rcutils_string_array_t * node_namespaces,
    rcutils_string_array_t * enclaves, rcutils_allocator_t * allocator) const;

  using NodeEntitiesInfoSeq = msg::ParticipantEntitiesInfo::_node_entities_info_seq_type;
  using GidSeq = msg::NodeEntitiesInfo::_writer_gid_seq_type;
  using EntityGidToInfo = std::map<rmw_gid_t, EntityInfo, Compare_rmw_gid_t>;
  using ParticipantToNodesMap = std::map<rmw_gid_t, ParticipantInfo, Compare_rmw_gid_t>;
#ifdef RDC_SINCE_LYRICAL
  using EntityGidToServiceInfo = std::map<rmw_gid_t, ServiceEntityInfo, Compare_rmw_gid_t>;
#endif

private:
  friend class detail::Attachment;

  // Stock's members, which prebuilt RMWs construct and destroy. See shim/attachment.hpp.
  EntityGidToInfo data_writers_;
  EntityGidToInfo data_readers_;
#ifdef RDC_SINCE_LYRICAL
  EntityGidToServiceInfo data_services_;
#endif
  ParticipantToNodesMap participants_;
  std::function<void()> on_change_callback_;
  mutable std::mutex mutex_;
};

/// Prints the entire graph, for debugging.
RMW_DDS_COMMON_PUBLIC std::ostream & operator<<(std::ostream & ostream, const GraphCache & cache);

}  // namespace rmw_dds_common

#undef RMW_DDS_COMMON_SERVICE_HASH
#undef RMW_DDS_COMMON_WITHOUT_HASH

#endif  // RMW_DDS_COMMON__GRAPH_CACHE_HPP_
