// Built against stock's headers, like an RMW. Uses the graph cache and prints the loaded library.
#include <dlfcn.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <cstdio>

#include "rmw_dds_common/graph_cache.hpp"

int main()
{
  rmw_dds_common::GraphCache cache;
  rmw_gid_t participant{};
  cache.add_participant(participant, "/");
  cache.add_node(participant, "talker", "/");
  // With file capabilities the loader is in secure mode, and ignores LD_LIBRARY_PATH.
  std::printf(
    "%s, %zu node, %s, %s\n", dlsym(RTLD_DEFAULT, "rdc_str") ? "ours" : "stock",
    cache.get_number_of_nodes(), geteuid() == 0 ? "root" : "user",
    getauxval(AT_SECURE) ? "secure" : "plain");
}
