// The shim's handling of removed and rediscovered participants. tests/core tests the rules.

#include "fixture.hpp"

using Departure = GraphFixture;

TEST_F(Departure, RepeatedAddThatRestoresANodeRunsTheCallback)
{
  announce_nodes(peer, {make_node("talker", {10}), make_node("destroyed", {11})});
  add_topic_endpoint(kWriter, 10, "chatter", peer);
  EXPECT_TRUE(cache.remove_participant(peer));
  const auto readd_writer = [&] {EXPECT_FALSE(add_topic_endpoint(kWriter, 10, "chatter", peer));};
  EXPECT_EQ(count_changes(readd_writer), 1u);
  EXPECT_EQ(count_changes(readd_writer), 0u);
  EXPECT_EQ(get_node_names(cache), Strings{"talker"});
}

TEST_F(Departure, LateAnnouncementIsNotVisibleWhenTheRemovalIsTheFirstCall)
{
  GraphCache new_cache;
  EXPECT_FALSE(new_cache.remove_participant(peer));
  new_cache.update_participant_entities(make_announcement(peer, {make_node("late", {10})}));
  EXPECT_EQ(get_node_names(new_cache), Strings{});
}
