// How the C++ interface reports input that exceeds a limit. tests/core tests the limits themselves.

#include <string>

#include "fixture.hpp"

class Limits : public GraphFixture
{
public:
  /// An RMW sets its own error after a rejected discovery call, so the call must not set one.
  void require_no_effect(const std::function<void()> & action)
  {
    const std::string before = dump_cache();
    REQUIRE(count_changes(action) == 0);
    REQUIRE(dump_cache() == before);
    REQUIRE(!rmw_error_is_set());
  }

  const std::string longest_name = std::string(64 * 1024, 'n');
  const std::string oversized_name = longest_name + 'n';
};

TEST_F(Limits, DiscoveryRejectsAnOversizedNameWithAWarning)
{
  announce_nodes(peer, {make_node("kept")});
  Node invalid_node = make_node("short");
  invalid_node.node_namespace = oversized_name;
  const std::function<void()> calls[] = {
    [&] {cache.add_participant(other_peer, oversized_name);},
    [&] {announce_nodes(peer, {make_node("short"), make_node(oversized_name)});},
    [&] {announce_nodes(peer, {invalid_node});},
    [&] {REQUIRE(!add_endpoint(cache, kWriter, make_gid(10), oversized_name, "T", peer));},
    [&] {REQUIRE(!add_endpoint(cache, kReader, make_gid(10), "t", oversized_name, peer));},
  };
  for (const auto & call : calls) {
    EXPECT_ONE_WARNING(require_no_effect(call), "65536");
  }
}

TEST_F(Limits, LocalCallsRejectAnOversizedNameWithAnError)
{
  LogCapture log;
  const Announcement empty_message = make_announcement(local_participant, {});
  require_no_effect(
    [&] {EXPECT_EQ(cache.add_node(local_participant, oversized_name, "/"), empty_message);});
  require_no_effect(
    [&] {EXPECT_EQ(cache.add_node(local_participant, "n", oversized_name), empty_message);});
  EXPECT_EQ(log.lines.size(), 2u);
#if SINCE_JAZZY
  require_no_effect(
    [&] {
      EXPECT_TRUE(is_failure(RMW_RET_ERROR, context.add_node_graph(oversized_name, "/")));
      EXPECT_TRUE(is_failure(RMW_RET_ERROR, context.add_node_graph("n", oversized_name)));
    });
  EXPECT_TRUE(announcements.empty());
#endif
  EXPECT_EQ(
    cache.add_node(local_participant, longest_name, longest_name).node_entities_info_seq.size(),
    1u);
}
