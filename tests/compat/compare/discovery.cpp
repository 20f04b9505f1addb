// The calls that an RMW's discovery threads make.

#include <algorithm>
#include <string>
#include <vector>

#include "compare/graph_session.hpp"

namespace compare
{

void GraphSession::add_endpoint()
{
  const Participant & owner = random_.choose_element(participants_);
  if (owner.has_departed && owner.has_announced) {
    return;  // Unlike in stock, the endpoint would restore the participant.
  }
  const rmw_gid_t & gid = choose_endpoint();
  const std::string topic = choose_topic();
  const std::string type = choose_type();
  const rmw_qos_profile_t qos = generate_qos(random_);
  const bool is_reader = random_.generate_bool(2);
  const bool uses_add_entity = random_.generate_bool(2);

  TranscriptLine line(uses_add_entity ? "add_entity" : is_reader ? "add_reader" : "add_writer");
  line << is_reader << gid << topic << type << owner.gid;
  // The overloads differ in the type hash before the participant and in the trailing service hash.
  const auto bind_add_call = [&](const auto & ... hash) {
      return [&](const auto & ... rest_args) {
               return uses_add_entity ?
                      cache_.add_entity(gid, topic, type, hash ..., owner.gid, qos, is_reader,
                        rest_args ...) :
                      is_reader ?
                      cache_.add_reader(gid, topic, type, hash ..., owner.gid, qos, rest_args ...) :
                      cache_.add_writer(gid, topic, type, hash ..., owner.gid, qos, rest_args ...);
             };
    };
#if SINCE_LYRICAL
  // Stock keeps one service hash for a reader and a writer of one GID, so derive it from the GID.
  rosidl_type_hash_t service_hash{1, {}};
  std::copy_n(gid.data, RMW_GID_STORAGE_SIZE, service_hash.value);
  const bool has_service_hash = !random_.generate_bool(8);
  const bool was_added =
    bind_add_call(generate_hash(random_))(has_service_hash ? &service_hash : nullptr);
  if (was_added && is_reader && has_service_hash) {
    readers_with_service_hash_.insert(to_gid_bytes(gid.data));
  }
  if (was_added) {
    endpoint_owners_[is_reader][to_gid_bytes(gid.data)] = &owner;
  }
#elif SINCE_JAZZY
  const bool was_added = random_.generate_bool(4) ? bind_add_call()() :
    bind_add_call(generate_hash(random_))();
#else
  const bool was_added = bind_add_call()();
#endif
  line << was_added << callback_sum_;
}

void GraphSession::remove_endpoint()
{
  const rmw_gid_t & gid = choose_endpoint();
  const bool is_reader = random_.generate_bool(2);
  if (random_.generate_bool(2)) {
    TranscriptLine("remove_entity") << is_reader << gid << cache_.remove_entity(gid, is_reader) <<
      callback_sum_;
  } else if (is_reader) {
    TranscriptLine("remove_reader") << gid << cache_.remove_reader(gid) << callback_sum_;
  } else {
    TranscriptLine("remove_writer") << gid << cache_.remove_writer(gid) << callback_sum_;
  }
  readers_with_service_hash_.erase(to_gid_bytes(gid.data));
}

void GraphSession::add_participant()
{
  Participant & participant = random_.choose_element(participants_);
  if (participant.has_departed && participant.has_announced_nodes) {
    return;  // Unlike in stock, its next endpoint would restore its nodes.
  }
  const std::string enclave = generate_node().node_namespace;
  cache_.add_participant(participant.gid, enclave);
  TranscriptLine("add_participant") << participant.gid << enclave << callback_sum_;
  participant.is_known = true;
  participant.has_departed = false;
}

void GraphSession::remove_participant()
{
  Participant & participant = random_.choose_element(participants_);
  TranscriptLine("remove_participant") << participant.gid <<
    cache_.remove_participant(participant.gid) <<
    callback_sum_;
  participant.is_known = false;
  participant.has_departed = true;
  participant.nodes.clear();
}

void GraphSession::announce_nodes()
{
  Participant & participant = random_.choose_element(participants_);
  if (participant.has_departed) {
    return;  // Unlike in stock, the participant would stay hidden.
  }
  // Real announcements usually differ little from the previous one, which exercises incremental
  // updates.
  std::vector<Node> & nodes = participant.nodes;
  if (random_.generate_bool(5)) {
    nodes.clear();
  }
  for (size_t edit_count =
    random_.generate_int(random_.generate_bool(2) ? 3 : 12); edit_count > 0; --edit_count) {
    const size_t choice = random_.generate_int(12);
    if (nodes.empty() || choice == 0) {
      const size_t index = random_.generate_int(nodes.size() + 1);
      nodes.insert(nodes.begin() + index, generate_node());
      continue;
    }
    Node & node = random_.choose_element(nodes);
    auto & gids = get_gids(node, random_.generate_bool(2));
    if (choice == 1) {
      nodes.erase(nodes.begin() + random_.generate_int(nodes.size()));
    } else if (choice == 2) {
      std::swap(node, nodes.back());
    } else if (choice == 3) {
      node.node_name = generate_node().node_name;
    } else if (choice < 6 && !gids.empty()) {
      gids.erase(gids.begin() + random_.generate_int(gids.size()));
    } else {
      // The GID may already be in this node, in another, or in another participant.
      const size_t index = random_.generate_int(gids.size() + 1);
      gids.insert(gids.begin() + index, to_gid_message(choose_endpoint()));
    }
  }
  // Unlike stock, this library omits a node with an empty name.
  const auto has_empty_name = [](const Node & node) {return node.node_name.c_str()[0] == '\0';};
  nodes.erase(std::remove_if(nodes.begin(), nodes.end(), has_empty_name), nodes.end());
  const Announcement message = make_announcement(participant.gid, nodes);
  cache_.update_participant_entities(message);
  TranscriptLine("update_participant_entities") << message << callback_sum_;
  participant.is_known = participant.has_announced = true;
  participant.has_announced_nodes = !nodes.empty();
}

}  // namespace compare
