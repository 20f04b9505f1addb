// The layout that an RMW compiles in. It is built against stock's headers and this package's.
#include <cstddef>

#include "probe_value.hpp"
#include "rmw_dds_common/context.hpp"

using rmw_dds_common::Context;
using rmw_dds_common::GraphCache;

#define PROBE_TYPE(Type) \
  {"size of " #Type, sizeof(Type)}, {"alignment of " #Type, alignof(Type)}
#define PROBE_MEMBER(Type, member) \
  {"offset of " #Type "::" #member, offsetof(Type, member)}, \
  {"size of " #Type "::" #member, sizeof(Type::member)}

extern constexpr ProbeValue probe_values[] = {
  PROBE_TYPE(GraphCache),
  PROBE_MEMBER(GraphCache, data_writers_),
  PROBE_MEMBER(GraphCache, data_readers_),
#ifdef API_LEVEL_lyrical
  PROBE_MEMBER(GraphCache, data_services_),
#endif
  PROBE_MEMBER(GraphCache, participants_),
  PROBE_MEMBER(GraphCache, on_change_callback_),
  PROBE_MEMBER(GraphCache, mutex_),

  PROBE_TYPE(Context),
  PROBE_MEMBER(Context, gid),
  PROBE_MEMBER(Context, pub),
  PROBE_MEMBER(Context, sub),
  PROBE_MEMBER(Context, graph_cache),
  PROBE_MEMBER(Context, node_update_mutex),
  PROBE_MEMBER(Context, listener_thread),
  PROBE_MEMBER(Context, thread_is_running),
  PROBE_MEMBER(Context, listener_thread_gc),
  PROBE_MEMBER(Context, graph_guard_condition),
#ifndef API_LEVEL_humble
  PROBE_MEMBER(Context, publish_callback),
#endif
};
