// The RMW's side of one participant, with a vector of announcements instead of DDS.
#ifndef PARTICIPANT_HPP_
#define PARTICIPANT_HPP_

#include <stdexcept>
#include <string>
#include <vector>

// RMWs rely on this header to include <thread>, the messages and rmw's result types.
#include "rmw_dds_common/context.hpp"

#if RMW_GID_STORAGE_SIZE != 24 && !defined(RDC_CHECK_HUMBLE_SURFACE)
#define SINCE_JAZZY
#endif

#define CHECK(condition) \
  do { \
    if (!(condition)) { \
      throw std::runtime_error(__FILE__ ":" + std::to_string(__LINE__) + ": " #condition); \
    } \
  } while (false)

using Announcement = rmw_dds_common::msg::ParticipantEntitiesInfo;

enum class Entity { Node, Publisher, Subscription, Client, Service };

/// Connext leaves the implementation_identifier of a discovered GID null.
inline rmw_gid_t make_gid(uint8_t id)
{
  rmw_gid_t gid{};
  gid.data[15] = id;
  return gid;
}

/// Has one node, /robot/<node_name>.
struct Participant
{
  Participant(uint8_t id, const char * name)
  : node_name(name)
  {
    context.thread_is_running.store(false);
    context.gid = make_gid(id);
    context.gid.implementation_identifier = "connext_like";
    context.pub = &publisher;
    context.sub = &subscription;
    context.listener_thread_gc = &listener_condition;
    context.graph_guard_condition = &graph_condition;
#ifdef SINCE_JAZZY
    context.publish_callback = [this](const rmw_publisher_t * sender, const void * message) {
        return publish_message(sender, message);
      };
#endif
    cache.set_on_change_callback([this]() {++change_count;});
    cache.add_participant(context.gid, std::string("/enclave_of_") + name);
  }

  ~Participant()
  {
    cache.clear_on_change_callback();
#ifdef SINCE_JAZZY
    if (nullptr != context.publish_callback) {
      context.publish_callback = nullptr;
    }
#endif
  }

  rmw_ret_t publish_message(const rmw_publisher_t * sender, const void * message)
  {
    if (should_publish_fail || sender != &publisher) {
      return RMW_RET_ERROR;
    }
    announcements.push_back(*static_cast<const Announcement *>(message));
    return RMW_RET_OK;
  }

  /// Adds or removes the node or one of its entities, and publishes an announcement.
  rmw_ret_t update_entity(
    bool is_addition, Entity entity, uint8_t writer_id = 0, uint8_t reader_id = 0)
  {
    const rmw_gid_t writer_gid = make_gid(writer_id), reader_gid = make_gid(reader_id);
    const char * name = node_name, * ns = "/robot";
#ifdef SINCE_JAZZY
    switch (entity) {
      case Entity::Node:
        return is_addition ? context.add_node_graph(name, ns) : context.remove_node_graph(name, ns);
      case Entity::Publisher:
        return is_addition ? context.add_publisher_graph(writer_gid, name, ns) :
               context.remove_publisher_graph(writer_gid, name, ns);
      case Entity::Client:
        return is_addition ? context.add_client_graph(writer_gid, reader_gid, name, ns) :
               context.remove_client_graph(writer_gid, reader_gid, name, ns);
      case Entity::Service:
        return is_addition ? context.add_service_graph(reader_gid, writer_gid, name, ns) :
               context.remove_service_graph(reader_gid, writer_gid, name, ns);
      case Entity::Subscription:
        break;
    }
    const rmw_ret_t result = is_addition ? context.add_subscriber_graph(reader_gid, name, ns) :
      context.remove_subscriber_graph(reader_gid, name, ns);
    if (result != RMW_RET_OK && is_addition) {
      // Connext repeats the rollback of a subscription.
      static_cast<void>(cache.dissociate_reader(reader_gid, context.gid, name, ns));
    }
#else
    // On Humble the RMW itself locks, publishes and rolls back.
    const auto update_cache = [&](bool should_add) {
        Announcement message;
        if (entity == Entity::Node) {
          message = should_add ? cache.add_node(context.gid, name, ns) :
            cache.remove_node(context.gid, name, ns);
        }
        if (writer_id != 0) {
          message = should_add ? cache.associate_writer(writer_gid, context.gid, name, ns) :
            cache.dissociate_writer(writer_gid, context.gid, name, ns);
        }
        if (reader_id != 0) {
          message = should_add ? cache.associate_reader(reader_gid, context.gid, name, ns) :
            cache.dissociate_reader(reader_gid, context.gid, name, ns);
        }
        return message;
      };
    std::lock_guard<std::mutex> lock(context.node_update_mutex);
    const Announcement message = update_cache(is_addition);
    const rmw_ret_t result = publish_message(context.pub, &message);
    if (result != RMW_RET_OK && is_addition) {
      update_cache(false);
    }
#endif
    return result;
  }

  /// Adds an endpoint of type "T" that belongs to the participant with id 1.
  bool discover_endpoint(bool is_reader, uint8_t id, const std::string & topic)
  {
    return cache.add_entity(
      make_gid(id), topic, "T",
#ifdef SINCE_JAZZY
      rosidl_get_zero_initialized_type_hash(),
#endif
      make_gid(1), rmw_qos_profile_t{}, is_reader);
  }

  /// Applies the peer's last announcement on the listener thread.
  void receive_announcement(const Participant & peer)
  {
    context.thread_is_running.store(true);
    context.listener_thread =
      std::thread([&] {cache.update_participant_entities(peer.announcements.back());});
    context.listener_thread.join();
    CHECK(context.thread_is_running.exchange(false));
  }

  const char * const node_name;
  std::vector<Announcement> announcements;
  bool should_publish_fail = false;
  int change_count = 0;
  rmw_publisher_t publisher{};
  rmw_subscription_t subscription{};
  rmw_guard_condition_t graph_condition{}, listener_condition{};
  rmw_dds_common::Context context;
  rmw_dds_common::GraphCache & cache = context.graph_cache;
};

#endif  // PARTICIPANT_HPP_
