// Local calls with an unknown participant or node.

#include <string>

#include "call_tables.hpp"

class UnknownNames : public GraphFixture
{
public:
  UnknownNames()
  {
    cache.add_node(local_participant, "known", "/");
    add_local_endpoint(kWriter, 50, "chatter", "known");
    initial_message = add_local_endpoint(kReader, 51, "chatter", "known");
    announce_nodes(peer, {make_node("remote")});
    initial_dump = dump_cache();
    change_count = 0;
  }

  void expect_no_change()
  {
    EXPECT_EQ(dump_cache(), initial_dump);
    EXPECT_EQ(change_count, 0u);
    EXPECT_TRUE(announcements.empty());
    EXPECT_EQ(take_error(), "");
  }

  const std::pair<std::string, std::string> missing_nodes[3] = {
    {"missing", "/"}, {"known", "/missing"}, {"remote", "/"},
  };
  Announcement initial_message;
  std::string initial_dump;
};

TEST_F(UnknownNames, UnknownNodeReturnsTheUnchangedMessageAndLogsOnce)
{
  for (auto call = kLocalCalls.begin() + 1; call != kLocalCalls.end(); ++call) {
    for (const auto & [name, node_namespace] : missing_nodes) {
      SCOPED_TRACE(call->name + (" " + node_namespace + " " + name));
      LogCapture log;
      EXPECT_EQ(call->run(cache, local_participant, name, node_namespace), initial_message);
      EXPECT_EQ(log.lines.size(), 1u);
      expect_no_change();
    }
  }
}

TEST_F(UnknownNames, UnknownParticipantReturnsAnEmptyMessageAndLogsOnce)
{
  GraphCache empty_cache;
  for (const auto & call : kLocalCalls) {
    for (GraphCache * target : {&cache, &empty_cache}) {
      SCOPED_TRACE(call.name);
      LogCapture log;
      EXPECT_EQ(call.run(*target, other_peer, "known", "/"), make_announcement(other_peer, {}));
      EXPECT_EQ(log.lines.size(), 1u);
      EXPECT_EQ(get_node_names(empty_cache), Strings{});
      expect_no_change();
    }
  }
}

TEST_F(UnknownNames, LoggingHoldsNoLock)
{
  LogCapture log;
  log.line_callback = [this] {cache.add_participant(other_peer, "/");};
  cache.remove_node(local_participant, "missing", "/");
  EXPECT_EQ(log.lines.size(), 1u);
  EXPECT_EQ(change_count, 1u);
}

#if SINCE_JAZZY
TEST_F(UnknownNames, UnknownNodeFailsEveryContextMethod)
{
  for (auto call = kContextCalls.begin() + 1; call != kContextCalls.end(); ++call) {
    for (const auto & [name, node_namespace] : missing_nodes) {
      SCOPED_TRACE(call->name + (" " + node_namespace + " " + name));
      EXPECT_TRUE(is_failure(RMW_RET_ERROR, call->run(context, name, node_namespace)));
      expect_no_change();
    }
  }
}

TEST_F(UnknownNames, UnknownParticipantFailsEveryContextMethod)
{
  context.gid = other_peer;
  for (const auto & call : kContextCalls) {
    SCOPED_TRACE(call.name);
    EXPECT_TRUE(is_failure(RMW_RET_ERROR, call.run(context, "known", "/")));
    expect_no_change();
  }
}
#endif

using UnknownNode = GraphFixture;

TEST_F(UnknownNode, QueryLeavesTheErrorStateUnchanged)
{
  testing::internal::CaptureStderr();
  for (const std::string earlier_error : {"", "an earlier error"}) {
    if (!earlier_error.empty()) {
      RMW_SET_ERROR_MSG(earlier_error.c_str());
    }
    EXPECT_EQ(
      NamesAndTypes().query_node(cache, kWriter, "no", "/", demangle_identity, demangle_identity),
      RMW_RET_NODE_NAME_NON_EXISTENT);
    EXPECT_EQ(take_error(), earlier_error);
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}
