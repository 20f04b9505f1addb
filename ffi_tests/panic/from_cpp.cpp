// Requires a library built with the cargo feature forced-panic. tests/abi/test_c_abi.py runs it and
// checks its output.
#include <iostream>

#include "rcutils/error_handling.h"
#include "rmw/qos_profiles.h"
#include "rmw_dds_common/graph_cache.hpp"

int main()
{
  rmw_dds_common::GraphCache cache;
  size_t change_count = 0;
  cache.set_on_change_callback([&change_count] {++change_count;});
  rmw_gid_t gid{};
  for (const char * topic : {"rt/before", "forced panic", "rt/after"}) {
    ++gid.data[0];
    const bool was_added = cache.add_writer(
      gid, topic, "T",
#ifdef RDC_SINCE_JAZZY
      rosidl_type_hash_t{},
#endif
      gid, rmw_qos_profile_default);
    // An RMW sets its own error after a discovery call that fails.
    if (rcutils_error_is_set()) {
      return 1;
    }
    size_t writer_count = 0;
    const rmw_ret_t result = cache.get_writer_count("rt/before", &writer_count);
    rcutils_reset_error();
    std::cout << std::boolalpha << topic << ": added " << was_added << ", changes " <<
      change_count << ", query result " << result << '\n';
  }
  // These methods have no return code, and must not throw into an RMW.
  cache.add_participant(gid, "/");
  std::cout << "nodes: " << cache.add_node(gid, "a", "/").node_entities_info_seq.size() << ' ' <<
    cache.get_number_of_nodes() << '\n';
}
