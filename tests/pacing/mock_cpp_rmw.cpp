// The mock RMW on rmw_dds_common::Context. It builds against stock's headers or this package's.
#include <list>
#include <memory>

#include "mock_rmw.h"
#include "support/require.h"
#include "support/values.hpp"

namespace
{

using namespace support;  // NOLINT

struct Writer
{
  rmw_publisher_t publisher;
  connection_t connection;
};

struct Rmw
{
  // The writers outlive the context, unless destroy_writer frees them.
  std::list<Writer> writers;
  Context context{};
};

Context & get_context(void * rmw)
{
  return static_cast<Rmw *>(rmw)->context;
}

rmw_ret_t publish_announcement(const rmw_publisher_t * publisher, const Announcement & message)
{
  summary_t summary{message.gid.data[0], message.node_entities_info_seq.size(), 0};
  for (const Node & node : message.node_entities_info_seq) {
    summary.gid_count += node.reader_gid_seq.size() + node.writer_gid_seq.size();
  }
  const auto & connection = *static_cast<const connection_t *>(publisher->data);
  return connection.send_announcement(connection.peer, summary);
}

void connect_participant(void * rmw, connection_t connection, bool replaces_callback)
{
  Context & context = get_context(rmw);
  Writer & writer = static_cast<Rmw *>(rmw)->writers.emplace_back(Writer{{}, connection});
  writer.publisher.implementation_identifier = connection.identifier;
  writer.publisher.data = &writer.connection;
  context.gid.data[0] = connection.participant_id;
  context.pub = &writer.publisher;
  if (replaces_callback) {
    // The capture is read after the send, to detect a callback that is destroyed while it runs.
    context.publish_callback =
      [capture = std::make_shared<int>(7)](const rmw_publisher_t * pub, const void * message) {
        const rmw_ret_t result =
          publish_announcement(pub, *static_cast<const Announcement *>(message));
        REQUIRE(*capture == 7);
        return result;
      };
  }
  context.graph_cache.set_on_change_callback([] {});
  context.graph_cache.add_participant(context.gid, "/");
}

rmw_ret_t change_node(void * rmw, bool is_addition, const char * node)
{
  Context & context = get_context(rmw);
  return is_addition ?
         context.add_node_graph(node, "/") : context.remove_node_graph(node, "/");
}

rmw_ret_t change_publisher(void * rmw, bool is_addition, const char * node, uint32_t id)
{
  const auto method =
    is_addition ? &Context::add_publisher_graph : &Context::remove_publisher_graph;
  return (get_context(rmw).*method)(make_gid(id), node, "/");
}

void destroy_writer(void * rmw)
{
  static_cast<Rmw *>(rmw)->writers.clear();
  get_context(rmw).graph_cache.clear_on_change_callback();
}

}  // namespace

extern "C" const mock_rmw_t mock_rmw = {
  []() -> void * {return new Rmw;},
  connect_participant,
  change_node,
  change_publisher,
  [](void * rmw) {return get_context(rmw).graph_cache.get_number_of_nodes();},
  destroy_writer,
  [](void * rmw) {delete static_cast<Rmw *>(rmw);},
  nullptr,
};
