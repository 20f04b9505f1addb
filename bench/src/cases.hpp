// The measured operations. `Graph` is CppGraph or CGraph, so each operation is written once.

#ifndef CASES_HPP_
#define CASES_HPP_

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "measure.hpp"
#include "query_results.hpp"
#include "scenario.hpp"

namespace bench
{

template<typename Graph>
class Benchmark
{
public:
  explicit Benchmark(const Scenario & scenario)
  : scenario_(scenario)
  {
    for (const Participant & participant : scenario.participants) {
      announcements_.push_back(Graph::create_announcement(participant));
    }
    discover_graph(graph_);
    // Builds the lazy indexes, so that no result depends on which cases ran earlier.
    run_queries(graph_);
  }

  /// Returns nanoseconds, or bytes for the heap. Every case leaves the graph unchanged.
  double run_case(const std::string & name)
  {
    const auto & topics = scenario_.single_publisher_topics;
    const auto & names = scenario_.dds_topics;
    const auto & nodes = scenario_.nodes;
    const std::string rosout_topic = "rt/rosout";
    const std::map<std::string, std::function<double()>> cases = {
      {"count", [&] {
          return time_operation(
            names.size(), [&](size_t index) {graph_.count_endpoints(names[index], index % 2);});
        }},
      {"info", [&] {
          return time_operation(
            topics.size(), [&](size_t index) {graph_.query_writers_info(topics[index]);});
        }},
      {"rosout", [&] {
          return time_operation(1, [&](size_t) {graph_.query_writers_info(rosout_topic);});
        }},
      {"list", [&] {return time_operation(1, [&](size_t) {query_topics(graph_);});}},
      {"by-node", [&] {
          return time_operation(
            nodes.size(), [&](size_t index) {graph_.query_published_topics(*nodes[index]);});
        }},
      {"nodes", [&] {return time_operation(1, [&](size_t) {graph_.query_node_names();});}},
      {"recorder", [&] {return time_operation(1, [&](size_t) {poll_publishers(graph_);});}},
      {"readd", [&] {return time_endpoint_replacement();}},
      {"discover", [&] {return time_discovery();}},
      {"announce", [&] {return time_announcement();}},
      {"associate", [&] {return time_association();}},
      {"heap", [&] {return measure_heap_per_endpoint(false);}},
      {"heap-queried", [&] {return measure_heap_per_endpoint(true);}},
    };
    if (cases.count(name) == 0) {
      throw std::invalid_argument("unknown case: " + name);
    }
    return cases.at(name)();
  }

private:
  void discover_graph(Graph & graph) const
  {
    for (size_t index = 0; index < announcements_.size(); ++index) {
      const Participant & participant = scenario_.participants[index];
      graph.add_participant(participant.gid);
      for (const Node & node : participant.nodes) {
        for (const Endpoint & endpoint : node.endpoints) {
          check_result(graph.add_endpoint(endpoint), "endpoint not added");
        }
      }
      graph.apply_announcement(announcements_[index]);
    }
  }

  static size_t query_topics(const Graph & graph)
  {
    NamesAndTypes topics;
    graph.list_topics(topics);
    return topics.size();
  }

  /// Lists the topics and queries the publishers of each, as a recorder does. Returns their count.
  static size_t poll_publishers(const Graph & graph)
  {
    NamesAndTypes topics;
    graph.list_topics(topics);
    std::string dds_topic;
    size_t publisher_count = 0;
    for (size_t index = 0; index < topics.size(); ++index) {
      dds_topic.assign("rt").append(topics.value.names.data[index]);
      publisher_count += graph.query_writers_info(dds_topic);
    }
    return publisher_count;
  }

  /// Runs each measured query for every topic or node, and checks the size of the results.
  void run_queries(const Graph & graph) const
  {
    constexpr size_t kTopicsPerNode = kCommonTopicCount + kPublishersPerNode;
    const size_t node_count = scenario_.nodes.size();
    const size_t topic_count = kCommonTopicCount + kPublishersPerNode * node_count;
    check_result(graph.count_endpoints("rt/rosout", false) == node_count, "/rosout writer count");
    check_result(graph.query_node_names() == node_count, "node count");
    check_result(query_topics(graph) == topic_count, "topic count");
    check_result(poll_publishers(graph) == kTopicsPerNode * node_count, "publisher count");
    for (const Node * node : scenario_.nodes) {
      check_result(graph.query_published_topics(*node) == kTopicsPerNode, "topic count of a node");
    }
  }

  double time_endpoint_replacement()
  {
    return time_operation(
      scenario_.endpoints.size(), [&](size_t index) {
        const Endpoint & endpoint = *scenario_.endpoints[index];
        check_result(graph_.remove_endpoint(endpoint), "endpoint not removed");
        check_result(graph_.add_endpoint(endpoint), "endpoint not added");
      });
  }

  double time_discovery() const
  {
    const double graph_ns = time_operation(
      1, [&](size_t) {
        Graph graph;
        discover_graph(graph);
      });
    return graph_ns / scenario_.endpoints.size();
  }

  /// Each participant in turn omits one endpoint from its announcement, and later restores it.
  double time_announcement()
  {
    std::vector<typename Graph::Announcement> partial_messages;
    for (Participant participant : scenario_.participants) {
      auto & endpoints =
        participant.nodes[partial_messages.size() % participant.nodes.size()].endpoints;
      endpoints.erase(endpoints.begin() + partial_messages.size() % endpoints.size());
      partial_messages.push_back(Graph::create_announcement(participant));
    }
    const size_t participant_count = partial_messages.size();
    const double call_ns = time_operation(
      2 * participant_count, [&](size_t index) {
        graph_.apply_announcement(
          index < participant_count ?
          partial_messages[index] : announcements_[index - participant_count]);
      });
    for (const auto & announcement : announcements_) {
      graph_.apply_announcement(announcement);
    }
    return call_ns;
  }

  /// Returns half the time of associating a new writer with a node and dissociating it.
  double time_association()
  {
    const Participant & participant = scenario_.participants.front();
    const auto & nodes = participant.nodes;
    rmw_gid_t writer_gid = nodes.back().endpoints.back().gid;
    // Byte 12 is the high byte of the entity id, which is 0 for every endpoint of the scenario.
    writer_gid.data[12] = 1;
    const double pair_ns = time_operation(
      nodes.size(), [&](size_t index) {
        for (const bool is_addition : {true, false}) {
          const auto node_count =
            graph_.update_writer(writer_gid, participant.gid, nodes[index], is_addition);
          check_result(node_count == nodes.size(), "node count of the announcement");
        }
      });
    return pair_ns / 2;
  }

  double measure_heap_per_endpoint(bool includes_queries) const
  {
    std::unique_ptr<Graph> graph;
    // A temporary graph creates the thread's malloc arena, which is thereby excluded.
    const double initial_bytes = measure_heap_bytes([] {Graph temporary_graph;});
    const double final_bytes = measure_heap_bytes(
      [&] {
        graph = std::make_unique<Graph>();
        discover_graph(*graph);
        if (includes_queries) {
          run_queries(*graph);
        }
      });
    return (final_bytes - initial_bytes) / scenario_.endpoints.size();
  }

  const Scenario & scenario_;
  /// One for each participant.
  std::vector<typename Graph::Announcement> announcements_;
  Graph graph_;
};

}  // namespace bench

#endif  // CASES_HPP_
