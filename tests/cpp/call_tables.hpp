// Tables of calls with a common contract, for table-driven tests.

#ifndef CALL_TABLES_HPP_
#define CALL_TABLES_HPP_

#include <functional>
#include <string>
#include <vector>

#include "fixture.hpp"

/// A graph in which every query returns several items, and a table of those queries.
class PopulatedGraphFixture : public GraphFixture
{
public:
  /// The union of the arguments of all queries.
  struct Arguments
  {
    Demangler topic_demangler = demangle_identity;
    Demangler type_demangler = demangle_identity;
    rcutils_allocator_t * allocator;
    rmw_names_and_types_t * names_and_types;
    rmw_topic_endpoint_info_array_t * infos;
    rcutils_string_array_t * nodes[3];
#if SINCE_LYRICAL
    rmw_service_endpoint_info_array_t * services;
#endif
  };

  /// Valid arguments, and the outputs that they point to.
  struct Call : Arguments
  {
    explicit Call(const rcutils_allocator_t & result_allocator = rcutils_get_default_allocator())
    {
      topic_list.allocator = endpoints.allocator = result_allocator;
      allocator = &topic_list.allocator;
      names_and_types = &topic_list.value;
      infos = &endpoints.value;
      nodes[0] = &node_list.names;
      nodes[1] = &node_list.namespaces;
      nodes[2] = &node_list.enclaves;
#if SINCE_LYRICAL
      service_list.allocator = result_allocator;
      services = &service_list.value;
#endif
    }

    /// The raw bytes of the output structs, to detect whether a query modified them.
    std::string copy_output_bytes() const
    {
      std::string result;
      const auto append_bytes = [&result](const auto & ... outputs) {
          (result.append(reinterpret_cast<const char *>(&outputs), sizeof(outputs)), ...);
        };
      append_bytes(
        topic_list.value, endpoints.value, node_list.names, node_list.namespaces,
        node_list.enclaves);
#if SINCE_LYRICAL
      append_bytes(service_list.value);
#endif
      return result;
    }

    /// Every string in the outputs.
    Strings collect_strings() const
    {
      Strings result = topic_list.format_lines();
      for (const auto & info : endpoints) {
        result.insert(result.end(), {info.node_name, info.node_namespace, info.topic_type});
      }
      for (const auto * array : {&node_list.names, &node_list.namespaces, &node_list.enclaves}) {
        result.insert(result.end(), array->data, array->data + array->size);
      }
#if SINCE_LYRICAL
      for (const auto & info : service_list) {
        result.insert(result.end(), {info.node_name, info.node_namespace, info.service_type});
      }
#endif
      return result;
    }

    NamesAndTypes topic_list;
    EndpointInfos endpoints;
    NodeNames node_list;
#if SINCE_LYRICAL
    ServiceInfos service_list;
#endif
  };

  struct Query
  {
    const char * name;
    size_t demangler_count;  // 1: type_demangler. 2: also topic_demangler.
    std::function<rmw_ret_t(const Arguments &)> run;
  };

  PopulatedGraphFixture()
  {
    announce_nodes(
      peer, {make_node("talker", {10, 11, 12, 13}, {20, 21, 22, 23}), make_node("idle")});
    for (bool is_reader : {kWriter, kReader}) {
      const uint32_t first_id = is_reader ? 20 : 10;
      add_endpoint(cache, is_reader, make_gid(first_id), "a", "A", peer);
      add_endpoint(cache, is_reader, make_gid(first_id + 1), "a", "B", peer);
      add_endpoint(cache, is_reader, make_gid(first_id + 2), "b", "A", peer);
      add_endpoint(cache, is_reader, make_gid(first_id + 3), "b", "A", peer);
    }
    REQUIRE(reader_infos.query_topic(cache, kReader, "a") == RMW_RET_OK);
    REQUIRE(writer_infos.query_topic(cache, kWriter, "a") == RMW_RET_OK);
  }

  Strings run_query(const Query & query)
  {
    Call call;
    EXPECT_EQ(query.run(call), RMW_RET_OK);
    return call.collect_strings();
  }

  EndpointInfos reader_infos;
  EndpointInfos writer_infos;

#define QUERY(demangler_count, method, ...) \
  {#method, demangler_count, [this](const Arguments & call) {return cache.method(__VA_ARGS__);}}

  const std::vector<Query> queries = {
    QUERY(2, get_names_and_types, call.topic_demangler, call.type_demangler, call.allocator,
      call.names_and_types),
    QUERY(
      2, get_writer_names_and_types_by_node,
      "talker", "/", call.topic_demangler, call.type_demangler, call.allocator,
      call.names_and_types),
    QUERY(
      2, get_reader_names_and_types_by_node,
      "talker", "/", call.topic_demangler, call.type_demangler, call.allocator,
      call.names_and_types),
    QUERY(1, get_writers_info_by_topic, "a", call.type_demangler, call.allocator, call.infos),
    QUERY(1, get_readers_info_by_topic, "a", call.type_demangler, call.allocator, call.infos),
    QUERY(0, get_node_names, call.nodes[0], call.nodes[1], call.nodes[2], call.allocator),
    QUERY(0, get_node_names, call.nodes[0], call.nodes[1], nullptr, call.allocator),
#if SINCE_LYRICAL
    QUERY(
      0, get_clients_info_by_service,
      &reader_infos.value, &writer_infos.value, call.allocator, call.services),
    QUERY(
      0, get_servers_info_by_service,
      &reader_infos.value, &writer_infos.value, call.allocator, call.services),
#endif
  };
};

/// A call on the node `name` in the namespace `node_namespace`.
template<typename Result, typename ... Target>
struct NodeCall
{
  const char * name;
  std::function<Result(Target..., const std::string & name,
    const std::string & node_namespace)> run;
};

#define LOCAL_CALL(method, ...) \
  {#method, [](GraphCache & cache, auto & participant, auto & name, auto & node_namespace) { \
      return cache.method(__VA_ARGS__, name, node_namespace); \
    }}

/// All calls except the first require the node to exist.
inline const std::vector<NodeCall<Announcement, GraphCache &, const rmw_gid_t &>> kLocalCalls = {
  LOCAL_CALL(add_node, participant),
  LOCAL_CALL(associate_writer, make_gid(50), participant),
  LOCAL_CALL(associate_reader, make_gid(51), participant),
  LOCAL_CALL(dissociate_writer, make_gid(50), participant),
  LOCAL_CALL(dissociate_reader, make_gid(51), participant),
  LOCAL_CALL(remove_node, participant),
};

#if SINCE_JAZZY
#define CONTEXT_CALL(method, ...) \
  {#method, [](Context & context, auto & name, auto & node_namespace) { \
      return context.method(__VA_ARGS__); \
    }}

/// All calls except the first require the node to exist. Each removal follows its addition.
inline const std::vector<NodeCall<rmw_ret_t, Context &>> kContextCalls = {
  CONTEXT_CALL(add_node_graph, name, node_namespace),
  CONTEXT_CALL(add_publisher_graph, make_gid(50), name, node_namespace),
  CONTEXT_CALL(add_subscriber_graph, make_gid(51), name, node_namespace),
  CONTEXT_CALL(add_client_graph, make_gid(52), make_gid(53), name, node_namespace),
  CONTEXT_CALL(add_service_graph, make_gid(54), make_gid(55), name, node_namespace),
  CONTEXT_CALL(remove_publisher_graph, make_gid(50), name, node_namespace),
  CONTEXT_CALL(remove_subscriber_graph, make_gid(51), name, node_namespace),
  CONTEXT_CALL(remove_client_graph, make_gid(52), make_gid(53), name, node_namespace),
  CONTEXT_CALL(remove_service_graph, make_gid(54), make_gid(55), name, node_namespace),
  CONTEXT_CALL(remove_node_graph, name, node_namespace),
};
#endif

#endif  // CALL_TABLES_HPP_
