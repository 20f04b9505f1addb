// One process of a robot, on the RMW that the environment selects. __init__.py controls it.
//
// usage: robot_process LIBRARY     the librmw_dds_common.so that it is expected to load
//
// Each line of input is a command of `Process::run_command`, and produces one line of JSON. The end
// of input shuts ROS down cleanly.

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <list>
#include <optional>
#include <sstream>
#include <thread>
#include <utility>

#include "rcutils/strdup.h"

#include "announcement_counter.hpp"
#include "graph.hpp"
#include "load_service.hpp"
#include "loaded_library.hpp"
#include "node.hpp"
#include "publish_filter.hpp"

namespace bench
{
namespace
{

using std::chrono::milliseconds;

int64_t read_clock_ns(clockid_t clock)
{
  timespec time;
  clock_gettime(clock, &time);
  return time.tv_sec * 1'000'000'000LL + time.tv_nsec;
}

/// A ROS that was built with only one RMW ignores RMW_IMPLEMENTATION.
void check_selected_rmw()
{
  const char * expected_rmw = std::getenv("RMW_IMPLEMENTATION");
  const std::string actual_rmw = rmw_get_implementation_identifier();
  if (expected_rmw && *expected_rmw && expected_rmw != actual_rmw) {
    throw std::runtime_error("running on " + actual_rmw + "; expected " + expected_rmw);
  }
}

class Process : NonCopyable
{
public:
  Process()
  {
    rmw_init_options_t options = rmw_get_zero_initialized_init_options();
    check_ok(rmw_init_options_init(&options, allocator));
    const char * domain = std::getenv("ROS_DOMAIN_ID");
    options.domain_id = domain && *domain ? std::stoul(domain) : 0;
    options.enclave = rcutils_strdup("/", allocator);
#if RMW_GID_STORAGE_SIZE == 24  // Humble
    options.localhost_only = RMW_LOCALHOST_ONLY_ENABLED;
#else
    options.discovery_options.automatic_discovery_range = RMW_AUTOMATIC_DISCOVERY_RANGE_LOCALHOST;
#endif
    check_ok(rmw_init(&options, &context_));
    check_ok(rmw_init_options_fini(&options));
  }

  ~Process()
  {
    announcement_counter_.reset();
    load_service_.reset();
    load_client_.reset();
    stop_nodes(nodes_.size());
    check_ok(rmw_shutdown(&context_));
    check_ok(rmw_context_fini(&context_));
  }

  /// Returns the result as JSON. For a command with no output, that is its monotonic end time.
  std::string run_command(const std::string & line)
  {
    std::istringstream input(line);
    std::string command;
    input >> command;
    const std::vector<size_t> arguments(std::istream_iterator<size_t>(input), {});

    std::ostringstream result;
    if (command == "get_rmw") {
      result << std::quoted(rmw_get_implementation_identifier());
    } else if (command == "get_counters") {
      result << "{\"cpu_ns\": " << read_clock_ns(CLOCK_PROCESS_CPUTIME_ID) <<
        ", \"sent_count\": " << publish_filter.sent_count << ", \"received_bytes\": " <<
        (announcement_counter_ ? announcement_counter_->get_byte_count() : 0) << "}";
    } else if (command == "get_graph") {
      const char * separator = "";
      result << "[";
      for (const std::string & entry : describe_graph(get_first_node())) {
        result << std::exchange(separator, ", ") << std::quoted(entry);
      }
      result << "]";
    } else if (command == "request_loads") {
      const StaleCounts counts =
        load_client_.value().count_stale_results(arguments.at(0), milliseconds(arguments.at(1)));
      result << "[" << counts.missing_node_count << ", " << counts.missing_services_count << ", " <<
        counts.stale_node_count << "]";
    } else if (command == "count_unowned_publishers") {
      size_t unowned_count = 0;
      for (size_t offset = 0; offset < arguments.at(1); ++offset) {
        const std::string topic = format_output_topic(arguments.at(0) + offset, 0);
        unowned_count += !is_publisher_node_known(get_first_node(), topic);
      }
      result << unowned_count;
    } else {
      run_action(command, arguments);
      result << read_clock_ns(CLOCK_MONOTONIC);
    }
    return result.str();
  }

private:
  void run_action(const std::string & command, const std::vector<size_t> & arguments)
  {
    if (command == "add_idle_node") {
      add_node("idle_" + std::to_string(getpid()), "/idle");
    } else if (command == "count_announcements") {
      announcement_counter_.emplace(get_first_node());
    } else if (command == "send_only_final") {
      is_filter_enabled_ = true;
    } else if (command == "start") {
      start_nodes(arguments.at(0), arguments.at(1), arguments.at(2), milliseconds(arguments.at(3)));
    } else if (command == "stop") {
      stop_nodes(arguments.at(0));
    } else if (command == "wait_for_graph") {
      wait_for_graph(get_first_node(), arguments.at(0), arguments.at(1));
    } else if (command == "create_load_service") {
      load_service_.emplace(get_first_node());
    } else if (command == "create_load_client") {
      load_client_.emplace(get_first_node());
    } else if (command == "serve_loads") {
      serve_loads(arguments.at(0), arguments.at(1));
    } else {
      throw std::invalid_argument("unknown command " + command);
    }
  }

  const Node & get_first_node() const
  {
    if (nodes_.empty()) {
      throw std::logic_error("the command requires a node in this process");
    }
    return nodes_.front();
  }

  Node & add_node(const std::string & name, const char * namespace_)
  {
    publish_filter.expects_new_callback = nodes_.empty();
    return nodes_.emplace_back(&context_, name, namespace_);
  }

  /// Creates `node_count` of the robot's `robot_node_count` nodes, numbered from `first_index`.
  void start_nodes(
    size_t first_index, size_t node_count, size_t robot_node_count, milliseconds interval)
  {
    publish_filter.is_forwarding = !is_filter_enabled_;
    for (size_t offset = 0; offset < node_count; ++offset) {
      if (offset > 0) {
        std::this_thread::sleep_for(interval);
      }
      const size_t index = first_index + offset;
      Node & node = add_node(format_node_name(index), kRobotNamespace);
      node.add_topics(index, robot_node_count);
      node.add_default_endpoints(
        [&] {publish_filter.is_forwarding = offset + 1 == node_count || !is_filter_enabled_;});
    }
  }

  /// Destroys the newest `node_count` nodes.
  void stop_nodes(size_t node_count)
  {
    if (node_count > nodes_.size()) {
      throw std::invalid_argument("node_count exceeds the number of nodes in this process");
    }
    publish_filter.is_forwarding = !is_filter_enabled_;
    for (; node_count > 0; --node_count) {
      nodes_.back().remove_endpoints();
      publish_filter.is_forwarding = node_count == 1 || !is_filter_enabled_;
      nodes_.pop_back();
    }
  }

  /// Each request loads a node with rclcpp's default endpoints, or unloads the newest one.
  void serve_loads(size_t next_index, size_t request_count)
  {
    const auto handle_load_request = [&](bool is_load) {
        const std::string name = format_node_name(is_load ? next_index++ : --next_index);
        if (is_load) {
          add_node(name, kRobotNamespace).add_default_endpoints([] {});
        } else {
          stop_nodes(1);
        }
        return name;
      };
    for (; request_count > 0; --request_count) {
      load_service_.value().handle_request(handle_load_request);
    }
  }

  rmw_context_t context_ = rmw_get_zero_initialized_context();
  std::list<Node> nodes_;
  std::optional<AnnouncementCounter> announcement_counter_;
  std::optional<LoadService> load_service_;
  std::optional<LoadClient> load_client_;
  bool is_filter_enabled_ = false;
};

}  // namespace
}  // namespace bench

int main(int argc, char ** argv)
{
  if (argc != 2) {
    std::fputs("usage: robot_process LIBRARY\n", stderr);
    return 2;
  }
  // Fast DDS logs to standard output, so the replies use a separate descriptor.
  FILE * reply_stream = fdopen(dup(STDOUT_FILENO), "w");
  dup2(STDERR_FILENO, STDOUT_FILENO);
  try {
    bench::Process process;
    bench::check_loaded_library(argv[1]);
    bench::check_selected_rmw();
    for (std::string line; std::getline(std::cin, line); ) {
      std::fprintf(reply_stream, "{\"result\": %s}\n", process.run_command(line).c_str());
      std::fflush(reply_stream);
    }
  } catch (const std::exception & error) {
    std::fprintf(stderr, "robot_process: %s\n", error.what());
    return 1;
  }
  return 0;
}
