// RAII owners of the structs that queries populate. Each calls rmw's own `fini`.

#ifndef SUPPORT__QUERY_RESULTS_HPP_
#define SUPPORT__QUERY_RESULTS_HPP_

#include <string>
#include <vector>

#include "support/require.h"
#include "support/values.hpp"

namespace support
{

using Strings = std::vector<std::string>;
using Demangler = GraphCache::DemangleFunctionT;

inline Strings to_strings(const rcutils_string_array_t & array)
{
  return Strings(array.data, array.data + array.size);
}

struct QueryResult
{
  QueryResult() = default;
  QueryResult(const QueryResult &) = delete;
  QueryResult & operator=(const QueryResult &) = delete;

  rcutils_allocator_t allocator = rcutils_get_default_allocator();
};

struct NamesAndTypes : QueryResult
{
  ~NamesAndTypes() {REQUIRE(rmw_names_and_types_fini(&value) == RMW_RET_OK);}

  rmw_ret_t query_graph(
    const GraphCache & cache, const Demangler & topic_demangler, const Demangler & type_demangler)
  {
    return cache.get_names_and_types(topic_demangler, type_demangler, &allocator, &value);
  }

  rmw_ret_t query_node(
    const GraphCache & cache, bool is_reader, const std::string & name,
    const std::string & node_namespace,
    const Demangler & topic_demangler, const Demangler & type_demangler)
  {
    return is_reader ?
           cache.get_reader_names_and_types_by_node(
      name, node_namespace, topic_demangler, type_demangler, &allocator, &value) :
           cache.get_writer_names_and_types_by_node(
             name, node_namespace, topic_demangler, type_demangler, &allocator, &value);
  }

  /// "<topic> <type> <type>..." for each topic.
  Strings format_lines() const
  {
    Strings result = to_strings(value.names);
    for (size_t i = 0; i < result.size(); ++i) {
      for (const std::string & type : to_strings(value.types[i])) {
        result[i] += " " + type;
      }
    }
    return result;
  }

  rmw_names_and_types_t value{};
};

struct EndpointInfos : QueryResult
{
  ~EndpointInfos()
  {
    REQUIRE(rmw_topic_endpoint_info_array_fini(&value, &allocator) == RMW_RET_OK);
  }

  rmw_ret_t query_topic(
    const GraphCache & cache, bool is_reader, const std::string & topic,
    const Demangler & type_demangler = demangle_identity)
  {
    return is_reader ?
           cache.get_readers_info_by_topic(topic, type_demangler, &allocator, &value) :
           cache.get_writers_info_by_topic(topic, type_demangler, &allocator, &value);
  }

  const rmw_topic_endpoint_info_t * begin() const {return value.info_array;}
  const rmw_topic_endpoint_info_t * end() const {return value.info_array + value.size;}

  rmw_topic_endpoint_info_array_t value{};
};

struct NodeNames : QueryResult
{
  ~NodeNames()
  {
    for (rcutils_string_array_t * array : {&names, &namespaces, &enclaves}) {
      REQUIRE(rcutils_string_array_fini(array) == RCUTILS_RET_OK);
    }
  }

  rmw_ret_t query_graph(const GraphCache & cache, bool include_enclaves = true)
  {
    return cache.get_node_names(
      &names, &namespaces, include_enclaves ? &enclaves : nullptr, &allocator);
  }

  rcutils_string_array_t names{};
  rcutils_string_array_t namespaces{};
  rcutils_string_array_t enclaves{};
};

#if SINCE_LYRICAL
struct ServiceInfos : QueryResult
{
  ~ServiceInfos()
  {
    REQUIRE(rmw_service_endpoint_info_array_fini(&value, &allocator) == RMW_RET_OK);
  }

  rmw_ret_t query_service(
    const GraphCache & cache, bool is_server, const EndpointInfos & readers,
    const EndpointInfos & writers)
  {
    return is_server ?
           cache.get_servers_info_by_service(&readers.value, &writers.value, &allocator, &value) :
           cache.get_clients_info_by_service(&readers.value, &writers.value, &allocator, &value);
  }

  const rmw_service_endpoint_info_t * begin() const {return value.info_array;}
  const rmw_service_endpoint_info_t * end() const {return value.info_array + value.size;}

  rmw_service_endpoint_info_array_t value{};
};
#endif

// Queries that assert success and return plain values.

inline size_t count_endpoints(const GraphCache & cache, bool is_reader, const std::string & topic)
{
  size_t result = 0;
  const auto query = is_reader ? &GraphCache::get_reader_count : &GraphCache::get_writer_count;
  REQUIRE((cache.*query)(topic, &result) == RMW_RET_OK);
  return result;
}

inline Strings get_node_names(const GraphCache & cache)
{
  NodeNames query_result;
  REQUIRE(query_result.query_graph(cache) == RMW_RET_OK);
  return to_strings(query_result.names);
}

inline Strings get_topics(
  const GraphCache & cache, const Demangler & topic_demangler = demangle_identity,
  const Demangler & type_demangler = demangle_identity)
{
  NamesAndTypes query_result;
  REQUIRE(query_result.query_graph(cache, topic_demangler, type_demangler) == RMW_RET_OK);
  return query_result.format_lines();
}

/// "<id> <node name>" for each endpoint of a topic.
inline Strings get_endpoint_owners(
  const GraphCache & cache, bool is_reader, const std::string & topic,
  const Demangler & type_demangler = demangle_identity)
{
  EndpointInfos query_result;
  REQUIRE(query_result.query_topic(cache, is_reader, topic, type_demangler) == RMW_RET_OK);
  Strings result;
  for (const auto & info : query_result) {
    result.push_back(std::to_string(get_gid_id(info.endpoint_gid)) + " " + info.node_name);
  }
  return result;
}

}  // namespace support

#endif  // SUPPORT__QUERY_RESULTS_HPP_
