#include <algorithm>
#include <sstream>
#include <string>
#include <vector>

#include "compare/graph_session.hpp"

namespace compare
{

void GraphSession::count_endpoints()
{
  const bool is_reader = random_.generate_bool(2);
  const std::string topic = choose_topic();
  const auto query = is_reader ? &GraphCache::get_reader_count : &GraphCache::get_writer_count;
  size_t endpoint_count = 12345;
  TranscriptLine(is_reader ? "get_reader_count" : "get_writer_count") << topic <<
    ReturnCode{(cache_.*query)(topic, inject_null(random_, &endpoint_count))} << endpoint_count;
}

void GraphSession::get_info_by_topic()
{
  const bool is_reader = random_.generate_bool(2);
  const std::string topic = choose_topic();
  EndpointInfos result;
  TranscriptLine line(is_reader ? "get_readers_info_by_topic" : "get_writers_info_by_topic");
  line << topic << ReturnCode{result.query_topic(cache_, is_reader, topic, choose_demangler())} <<
    (result.value.info_array == nullptr);
  for (const auto & info : result) {
    line << info.node_name << info.node_namespace << info.topic_type << info.endpoint_type <<
      info.endpoint_gid << info.qos_profile;
#if SINCE_JAZZY
    line << info.topic_type_hash;
#endif
  }
}

void GraphSession::get_names_and_types()
{
  const Demangler demanglers[] = {choose_demangler(), choose_demangler()};
  NamesAndTypes result;
  TranscriptLine("get_names_and_types") <<
    ReturnCode{result.query_graph(cache_, demanglers[0], demanglers[1])} <<
    (result.value.types == nullptr) << result.format_lines();
}

void GraphSession::get_names_and_types_by_node()
{
  // Selects the sampled node with the highest endpoint count, to reduce empty results.
  const bool is_reader = random_.generate_bool(2);
  Node target = generate_node();
  for (size_t attempt_count = random_.generate_int(10); attempt_count > 0; --attempt_count) {
    if (std::vector<Node> & nodes = random_.choose_element(participants_).nodes; !nodes.empty()) {
      Node & candidate = random_.choose_element(nodes);
      if (get_gids(candidate, is_reader).size() >= get_gids(target, is_reader).size()) {
        target = candidate;
      }
    }
  }

  // Stock reads only the first node of a name, in the order of the participants' GIDs.
  std::vector<Participant *> sorted_participants;
  for (Participant & participant : participants_) {
    sorted_participants.push_back(&participant);
  }
  std::sort(
    sorted_participants.begin(), sorted_participants.end(),
    [](const Participant * left, const Participant * right) {
      return to_gid_message(left->gid).data < to_gid_message(right->gid).data;
    });
  size_t match_count = 0;
  for (Participant * participant : sorted_participants) {
    for (Node & node : participant->nodes) {
      if (has_same_name(node, target) && ++match_count > 1 && !get_gids(node, is_reader).empty()) {
        return;
      }
    }
  }

  const Demangler demanglers[] = {choose_demangler(), choose_demangler()};
  NamesAndTypes result;
  const rmw_ret_t status = result.query_node(
    cache_, is_reader, target.node_name, target.node_namespace, demanglers[0], demanglers[1]);
  TranscriptLine(is_reader ? "get_reader_names_and_types_by_node" :
    "get_writer_names_and_types_by_node") <<
    target.node_namespace << target.node_name << ReturnCode{status} <<
      (result.value.types == nullptr) <<
    result.format_lines();
}

void GraphSession::list_nodes()
{
  if (random_.generate_bool(4)) {
    TranscriptLine("get_number_of_nodes") << cache_.get_number_of_nodes();
    return;
  }
  NodeNames result;
  TranscriptLine("get_node_names") <<
    ReturnCode{result.query_graph(cache_, random_.generate_bool(2))} <<
    to_strings(result.names) << to_strings(result.namespaces) << to_strings(result.enclaves);
}

void GraphSession::dump_cache()
{
  std::ostringstream stream;
  if (random_.generate_bool(4)) {
    stream << std::hex << std::uppercase << std::showbase;
  }
  stream << cache_ << 255;
  TranscriptLine("operator<<") << stream.str();
}

/// Uses only arguments that stock rejects too. Its info queries do not validate arguments.
void GraphSession::make_invalid_query()
{
  enum Fault {kNullAllocator, kInvalidAllocator, kNullOutput, kNonZeroOutput, kFaultCount};
  const size_t fault = random_.generate_int(kFaultCount);
  rcutils_allocator_t default_allocator = rcutils_get_default_allocator();
  if (fault == kInvalidAllocator) {
    default_allocator.reallocate = nullptr;
  }
  rcutils_allocator_t * allocator = fault == kNullAllocator ? nullptr : &default_allocator;

  if (random_.generate_bool(2)) {
    rcutils_string_array_t arrays[3] = {};
    rcutils_string_array_t * outputs[] = {&arrays[0], &arrays[1], &arrays[2]};
    if (fault == kNullOutput) {
      outputs[random_.generate_int(2)] = nullptr;
    } else if (fault == kNonZeroOutput) {
      random_.choose_element(arrays).size = 1;
    }
    TranscriptLine("get_node_names") << fault <<
      ReturnCode{cache_.get_node_names(outputs[0], outputs[1], outputs[2], allocator)} <<
      arrays[0].size << arrays[1].size << arrays[2].size;
    return;
  }

  rmw_names_and_types_t result{};
  result.names.size = fault == kNonZeroOutput;
  rmw_names_and_types_t * output = fault == kNullOutput ? nullptr : &result;
  const Node target = generate_node();
  if (random_.generate_bool(3)) {
    TranscriptLine("get_names_and_types") << fault <<
      ReturnCode{cache_.get_names_and_types(demangle_identity, demangle_identity, allocator,
        output)} <<
      result.names.size;
    return;
  }
  const bool is_reader = random_.generate_bool(2);
  const auto query = is_reader ? &GraphCache::get_reader_names_and_types_by_node :
    &GraphCache::get_writer_names_and_types_by_node;
  const rmw_ret_t status = (cache_.*query)(
    target.node_name, target.node_namespace, demangle_identity, demangle_identity, allocator,
    output);
  TranscriptLine(is_reader ? "get_reader_names_and_types_by_node" :
    "get_writer_names_and_types_by_node") <<
    fault << ReturnCode{status} << result.names.size;
}

#if SINCE_LYRICAL
void GraphSession::get_info_by_service()
{
  EndpointInfos readers;
  EndpointInfos writers;
  REQUIRE(readers.query_topic(cache_, kReader, choose_topic()) == RMW_RET_OK);
  REQUIRE(writers.query_topic(cache_, kWriter, choose_topic()) == RMW_RET_OK);

  // Stock fails on a reader with no service hash, and pairs a reader with the first writer of its
  // node name, even if that writer is already paired or belongs to another participant.
  for (const auto & reader : readers) {
    const auto matches_reader = [&reader](const rmw_topic_endpoint_info_t & info) {
        return std::strcmp(info.node_name, reader.node_name) == 0 &&
               std::strcmp(info.node_namespace, reader.node_namespace) == 0 &&
               std::strcmp(info.topic_type, reader.topic_type) == 0;
      };
    const GidBytes gid = to_gid_bytes(reader.endpoint_gid);
    const auto * writer = std::find_if(writers.begin(), writers.end(), matches_reader);
    if (readers_with_service_hash_.count(gid) == 0 ||
      (writer != writers.end() &&
      (std::any_of(readers.begin(), &reader, matches_reader) ||
      endpoint_owners_[kReader].at(gid) !=
        endpoint_owners_[kWriter].at(to_gid_bytes(writer->endpoint_gid)))))
    {
      return;
    }
  }

  const bool is_server = random_.generate_bool(2);
  ServiceInfos result;
  TranscriptLine line(is_server ? "get_servers_info_by_service" : "get_clients_info_by_service");
  line << ReturnCode{result.query_service(cache_, is_server, readers, writers)};
  for (const auto & info : result) {
    line << info.node_name << info.node_namespace << info.service_type << info.service_type_hash <<
      info.endpoint_type << info.endpoint_count;
    for (size_t i = 0; i < info.endpoint_count; ++i) {
      line << info.endpoint_gids[i] << info.qos_profiles[i];
    }
  }
}
#endif

}  // namespace compare
