// A node announces one writer GID repeatedly, and is then queried three times. Each query runs
// inside `run_measured_query`.
//
// Usage: repeated_gid <repeat count>

#include <string>

#include "support/query_results.hpp"

using namespace support;  // NOLINT

extern "C" __attribute__((noipa))
void run_measured_query(const GraphCache & cache, NamesAndTypes & result)
{
  REQUIRE(
    result.query_node(cache, kWriter, "talker", "/", demangle_identity, demangle_identity) ==
    RMW_RET_OK);
}

int main(int argc, char ** argv)
{
  REQUIRE(argc == 2);
  const rmw_gid_t participant = make_gid(1);
  GraphCache cache;
  add_endpoint(cache, kWriter, make_gid(10), "rt/chatter", "Type", participant);
  cache.update_participant_entities(
    make_announcement(participant, {make_node("talker", Ids(std::stoul(argv[1]), 10))}));
  for (int query_index = 0; query_index < 3; ++query_index) {
    NamesAndTypes result;
    run_measured_query(cache, result);
    REQUIRE(result.format_lines() == Strings{"rt/chatter Type"});
  }
}
