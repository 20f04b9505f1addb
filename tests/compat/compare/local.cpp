// The calls that an RMW makes for its own nodes. They pass only existing participants and nodes,
// because unknown ones differ from stock.

#include <functional>
#include <string>
#include <vector>

#include "compare/graph_session.hpp"

namespace compare
{

void GraphSession::update_local_node()
{
  Participant & participant = random_.choose_element(participants_);
  if (!participant.is_known) {
    return;
  }
  if (random_.generate_int(6) >= participant.nodes.size()) {
    const Node target = generate_node();
    TranscriptLine("add_node") << target <<
      cache_.add_node(participant.gid, target.node_name, target.node_namespace) << callback_sum_;
    participant.nodes.push_back(target);
    return;
  }
  const Node target = random_.choose_element(participant.nodes);
  if (!participant.does_removal_drop_endpoints(target)) {
    TranscriptLine("remove_node") << target <<
      cache_.remove_node(participant.gid, target.node_name, target.node_namespace) <<
        callback_sum_;
    participant.nodes.erase(participant.find_node(target));
  }
}

void GraphSession::update_local_endpoint()
{
  static const struct
  {
    const char * name;
    decltype(&GraphCache::associate_writer) method;
    bool is_reader;
    bool is_addition;
  } kCalls[] = {
    {"associate_writer", &GraphCache::associate_writer, kWriter, true},
    {"associate_reader", &GraphCache::associate_reader, kReader, true},
    {"dissociate_writer", &GraphCache::dissociate_writer, kWriter, false},
    {"dissociate_reader", &GraphCache::dissociate_reader, kReader, false},
  };
  Participant & participant = random_.choose_element(participants_);
  if (participant.nodes.empty()) {
    return;
  }
  const auto & call = random_.choose_element(kCalls);
  const Node target = random_.choose_element(participant.nodes);
  const rmw_gid_t & endpoint = choose_endpoint();
  if (!call.is_addition && !call.is_reader && participant.has_only_reader(target, endpoint)) {
    return;
  }
  TranscriptLine line(call.name);
  line << endpoint << target.node_namespace << target.node_name;
  callback_throws_ = random_.generate_bool(30);
  try {
    line << (cache_.*call.method)(endpoint, participant.gid, target.node_name,
      target.node_namespace);
  } catch (const TestException &) {
    line << "thrown";
  }
  callback_throws_ = false;
  line << callback_sum_;
  participant.update_association(target, call.is_reader, endpoint, call.is_addition);
}

#if SINCE_JAZZY

namespace
{

using Name = const std::string &;
using Endpoints = const rmw_gid_t (&)[2];

struct ContextCall
{
  const char * name;
  std::function<rmw_ret_t(Context &, Endpoints, Name, Name)> method;
  bool is_addition;
  std::vector<bool> is_reader_flags;  // One for each GID parameter. Empty for a node.
};

#define CONTEXT_CALL(method, ...) \
  #method, [](Context & context, [[maybe_unused]] Endpoints gids, Name name, \
    Name node_namespace) { \
    return context.method(__VA_ARGS__); \
  }

const ContextCall kContextCalls[] = {
  {CONTEXT_CALL(add_node_graph, name, node_namespace), true, {}},
  {CONTEXT_CALL(remove_node_graph, name, node_namespace), false, {}},
  {CONTEXT_CALL(add_publisher_graph, gids[0], name, node_namespace), true, {kWriter}},
  {CONTEXT_CALL(remove_publisher_graph, gids[0], name, node_namespace), false, {kWriter}},
  {CONTEXT_CALL(add_subscriber_graph, gids[0], name, node_namespace), true, {kReader}},
  {CONTEXT_CALL(remove_subscriber_graph, gids[0], name, node_namespace), false, {kReader}},
  {CONTEXT_CALL(add_client_graph, gids[0], gids[1], name, node_namespace), true,
    {kWriter, kReader}},
  {CONTEXT_CALL(remove_client_graph, gids[0], gids[1], name, node_namespace), false,
    {kWriter, kReader}},
  {CONTEXT_CALL(add_service_graph, gids[0], gids[1], name, node_namespace), true,
    {kReader, kWriter}},
  {CONTEXT_CALL(remove_service_graph, gids[0], gids[1], name, node_namespace), false,
    {kReader, kWriter}},
};

/// Applies the first `step_count` steps of `call` to `participant`, or reverts them.
void apply_to_model(
  Participant & participant, const ContextCall & call, const Node & target, Endpoints gids,
  bool is_addition,
  size_t step_count = 2)
{
  if (call.is_reader_flags.empty() && is_addition) {
    participant.nodes.push_back(target);
  } else if (call.is_reader_flags.empty()) {
    participant.nodes.erase(participant.find_node(target));
  }
  for (size_t step = 0; step < std::min(step_count, call.is_reader_flags.size()); ++step) {
    participant.update_association(target, call.is_reader_flags[step], gids[step], is_addition);
  }
}

}  // namespace

void GraphSession::call_context_method()
{
  enum Fault {kNullPublisher, kNullCallback, kPublishFails, kPublishThrows, kChangeThrows,
    kFaultCount};
  const size_t fault = random_.generate_int(4 * kFaultCount);
  const ContextCall & call = random_.choose_element(kContextCalls);
  const bool adds_node = call.is_addition && call.is_reader_flags.empty();
  const bool is_rolled_back = call.is_addition && fault <= kPublishFails;
  Participant & participant = participants_.front();
  if (!participant.is_known || (participant.nodes.empty() && !adds_node)) {
    return;
  }
  const Node target = adds_node ? generate_node() : random_.choose_element(participant.nodes);
  const rmw_gid_t gids[] = {choose_endpoint(), choose_endpoint()};

  if (!call.is_addition && call.is_reader_flags == std::vector{kWriter} &&
    participant.has_only_reader(target, gids[0])) {
    return;
  }

  Participant updated_participant = participant;
  if (adds_node) {
    updated_participant.nodes.push_back(target);
  }
  if (call.is_reader_flags.empty() && (!call.is_addition || is_rolled_back) &&
    updated_participant.does_removal_drop_endpoints(target)) {
    return;
  }

  TranscriptLine line(call.name);
  line << fault << target.node_namespace << target.node_name << gids[0] << gids[1];
  rmw_publisher_t publisher{};
  bool was_published = false;
  context_.pub = fault == kNullPublisher ? nullptr : &publisher;
  context_.publish_callback = [&](const rmw_publisher_t * actual_publisher, const void * message) {
      was_published = true;
      line << (actual_publisher == &publisher) << callback_sum_ <<
        *static_cast<const Announcement *>(message);
      if (fault == kPublishThrows) {
        throw TestException();
      }
      return fault == kPublishFails ? RMW_RET_TIMEOUT : RMW_RET_OK;
    };
  if (fault == kNullCallback) {
    context_.publish_callback = nullptr;
  }
  callback_throws_ = fault == kChangeThrows;
  size_t step_count = 2;
  try {
    line << ReturnCode{call.method(context_, gids, target.node_name, target.node_namespace)};
  } catch (const TestException &) {
    line << "thrown";
    step_count = was_published ? 2 : 1;
  }
  callback_throws_ = false;
  line << callback_sum_;

  apply_to_model(participant, call, target, gids, call.is_addition, step_count);
  if (is_rolled_back) {
    apply_to_model(participant, call, target, gids, false);
  }
}

#endif

}  // namespace compare
