#ifndef FIXTURE_HPP_
#define FIXTURE_HPP_

#include <gtest/gtest.h>

#include <cstdarg>
#include <cstdio>
#include <functional>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "rcutils/logging.h"
#include "rmw/error_handling.h"
#include "support/query_results.hpp"

using namespace support;  // NOLINT

/// Runs `statement` in a new process, which must write exactly one line to stderr, containing
/// `text`. Warnings are rate-limited per process, so only a new process is certain to write one.
#define EXPECT_ONE_WARNING(statement, text) \
  EXPECT_EXIT( \
    {statement; std::_Exit(0);}, testing::ExitedWithCode(0), "^[^\n]*" text "[^\n]*\n$")

/// Returns rcutils' error message, or "", and resets it.
inline std::string take_error()
{
  const std::string message = rmw_error_is_set() ? rmw_get_error_state()->message : "";
  rmw_reset_error();
  return message;
}

inline testing::AssertionResult is_failure(rmw_ret_t expected_code, rmw_ret_t actual_code)
{
  const std::string message = take_error();
  return testing::AssertionResult(actual_code == expected_code && !message.empty()) <<
         "returned " << actual_code << " with the message '" << message << "'";
}

inline testing::AssertionResult is_invalid_argument(rmw_ret_t actual_code)
{
  return is_failure(RMW_RET_INVALID_ARGUMENT, actual_code);
}

/// Captures the output of rcutils logging during its lifetime.
class LogCapture
{
public:
  LogCapture()
  {
    RCUTILS_LOGGING_AUTOINIT;
    previous_handler_ = rcutils_logging_get_output_handler();
    active_capture_ = this;
    rcutils_logging_set_output_handler(collect_line);
  }

  ~LogCapture() {rcutils_logging_set_output_handler(previous_handler_);}

  Strings lines;
  std::function<void()> line_callback = [] {};

private:
  static void collect_line(
    const rcutils_log_location_t *, int, const char *, rcutils_time_point_value_t,
    const char * format, va_list * arguments)
  {
    char line[1024];
    std::vsnprintf(line, sizeof(line), format, *arguments);
    active_capture_->lines.push_back(line);
    active_capture_->line_callback();
  }

  static inline LogCapture * active_capture_;
  rcutils_logging_output_handler_t previous_handler_;
};

/// A Context with a known participant, and callbacks that count changes and record messages.
class GraphFixture : public testing::Test
{
public:
  GraphFixture()
  {
    rmw_reset_error();
    context.gid = local_participant;
    cache.add_participant(local_participant, "/own");
    cache.set_on_change_callback([this] {++change_count;});
#if SINCE_JAZZY
    context.pub = &publisher;
    context.publish_callback = [this](const rmw_publisher_t *, const void * message) {
        announcements.push_back(*static_cast<const Announcement *>(message));
        return publish_result;
      };
#endif
  }

  void announce_nodes(const rmw_gid_t & participant, std::vector<Node> nodes)
  {
    cache.update_participant_entities(make_announcement(participant, std::move(nodes)));
  }

  bool add_topic_endpoint(
    bool is_reader, uint32_t id, const std::string & topic, const rmw_gid_t & participant)
  {
    return add_endpoint(cache, is_reader, make_gid(id), topic, "Type", participant);
  }

  /// Adds an endpoint, and associates it with the local node `name`.
  Announcement add_local_endpoint(
    bool is_reader, uint32_t id, const std::string & topic, const std::string & name)
  {
    add_topic_endpoint(is_reader, id, topic, local_participant);
    return is_reader ?
           cache.associate_reader(make_gid(id), local_participant, name, "/") :
           cache.associate_writer(make_gid(id), local_participant, name, "/");
  }

  std::string dump_cache() const
  {
    std::ostringstream stream;
    stream << cache;
    return stream.str();
  }

  /// Returns the number of times that `action` invokes the change callback.
  size_t count_changes(const std::function<void()> & action)
  {
    const size_t initial_count = change_count;
    action();
    return change_count - initial_count;
  }

  const rmw_gid_t local_participant = make_gid(1);
  const rmw_gid_t peer = make_gid(2);
  const rmw_gid_t other_peer = make_gid(3);
  Context context{};
  GraphCache & cache = context.graph_cache;
  size_t change_count = 0;
  rmw_publisher_t publisher{};
  rmw_ret_t publish_result = RMW_RET_OK;
  std::vector<Announcement> announcements;
};

#endif  // FIXTURE_HPP_
