// A mock RMW: a library that uses a context as an RMW does, without DDS.
// mock_c_rmw.c does so through the C ABI, and mock_cpp_rmw.cpp through the C++ Context.
#ifndef MOCK_RMW_H_
#define MOCK_RMW_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "rmw/ret_types.h"

// The size of an announcement.
typedef struct summary_s
{
  uint8_t participant_id;
  size_t node_count;
  size_t gid_count;
} summary_t;

// A DDS participant with its writer on ros_discovery_info.
typedef struct connection_s
{
  // The RMW's name, or null. A C RMW enables pacing if it is not null.
  const char * identifier;
  uint8_t participant_id;
  rmw_ret_t (* send_announcement)(void * peer, summary_t announcement);
  void * peer;
} connection_t;

typedef struct mock_rmw_s
{
  void * (*create_context)(void);
  // Sets or replaces the context's participant. With `replaces_callback`, a C++ RMW also reassigns
  // publish_callback. A previous writer is freed by `destroy_context`.
  void (* connect_participant)(void * context, connection_t connection, bool replaces_callback);
  rmw_ret_t (* change_node)(void * context, bool is_addition, const char * node);
  rmw_ret_t (* change_publisher)(void * context, bool is_addition, const char * node, uint32_t id);
  size_t (* count_nodes)(void * context);
  // Frees the writer without notifying the context, and then clears the change callback.
  void (* destroy_writer)(void * context);
  // Never removes the context's own participant first.
  void (* destroy_context)(void * context);
  // C only: finalizes the context while another thread waits on its cache.
  void (* finalize_context_during_wait)(void * context);
} mock_rmw_t;

// Each library exports one mock_rmw_t under this name.
#define MOCK_RMW_SYMBOL "mock_rmw"

#endif  // MOCK_RMW_H_
