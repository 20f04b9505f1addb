#include "compare/graph_session.hpp"

#include <functional>
#include <string>
#include <vector>

#include "compare/suites.hpp"

namespace compare
{

namespace
{

using namespace std::string_literals;  // NOLINT

const Strings kUnusualNames = {
  "", "rt", "rt/", "\0"s, "rt/a\0"s, "rt/a\0b"s, "rt/a\0c"s, "rt/\xff\xfe", "\x80", "rt/\xc3\xa9",
  "rt/a\n'b' \"c\"", "%s%n", "_NODE_NAME_UNKNOWN_", "rt/" + std::string(300, 'x'),
};

std::string demangle_topics_only(const std::string & name)
{
  return name.rfind("rt/", 0) == 0 ? name.substr(2) : "";
}

std::string reverse_name(const std::string & name)
{
  return {name.rbegin(), name.rend()};
}

/// Maps many names to the same result.
std::string keep_last_byte(const std::string & name)
{
  return name.empty() ? "none" : std::string(1, name.back());
}

std::string insert_nul(const std::string & name)
{
  return name.substr(0, name.size() / 2) + '\0' + name;
}

}  // namespace

std::vector<Node>::iterator Participant::find_node(const Node & target)
{
  return std::find_if(
    nodes.begin(), nodes.end(), [&](const Node & node) {return has_same_name(node, target);});
}

bool Participant::does_removal_drop_endpoints(const Node & target)
{
  const auto first_match = find_node(target);
  return first_match != nodes.end() &&
         !(first_match->reader_gid_seq.empty() && first_match->writer_gid_seq.empty()) &&
         std::any_of(
    first_match + 1, nodes.end(), [&](const Node & node) {return has_same_name(node, target);});
}

bool Participant::has_only_reader(const Node & target, const rmw_gid_t & endpoint)
{
  const auto has_gid = [&](bool is_reader) {
      const auto & gids = get_gids(*find_node(target), is_reader);
      return std::find(gids.begin(), gids.end(), to_gid_message(endpoint)) != gids.end();
    };
  return has_gid(kReader) && !has_gid(kWriter);
}

void Participant::update_association(
  const Node & target, bool is_reader, const rmw_gid_t & endpoint, bool is_addition)
{
  auto & gids = get_gids(*find_node(target), is_reader);
  const auto match = std::find(gids.begin(), gids.end(), to_gid_message(endpoint));
  if (is_addition) {
    gids.push_back(to_gid_message(endpoint));
  } else if (match != gids.end()) {
    gids.erase(match);
  }
}

GraphSession::GraphSession(Random & random)
: random_(random), unusual_name_period_(random.generate_bool(3) ? 2 : 40)
{
  std::set<GidBytes> used_gids;
  for (const size_t participant_count = 1 + random.generate_int(8);
    participants_.size() < participant_count; ) {
    const rmw_gid_t gid = generate_gid(random);
    if (used_gids.insert(to_gid_bytes(gid.data)).second) {
      participants_.emplace_back().gid = gid;
    }
  }
  context_.gid = participants_.front().gid;
  endpoints_.resize(2 + random.generate_int(random.generate_bool(10) ? 100 : 20));
  for (rmw_gid_t & endpoint : endpoints_) {
    endpoint = generate_gid(random);
  }
}

GraphSession::~GraphSession()
{
  // The graph leaks if the last call is stock's inline setter with a null callback.
  if (callback_is_null_) {
    cache_.clear_on_change_callback();
  }
}

void GraphSession::make_random_call()
{
  static const auto kWeightedCalls = [] {
      const std::pair<size_t, void (GraphSession::*)()> weights[] = {
        {6, &GraphSession::replace_callback}, {36, &GraphSession::add_endpoint},
        {14, &GraphSession::remove_endpoint}, {8, &GraphSession::add_participant},
        {2, &GraphSession::remove_participant}, {10, &GraphSession::announce_nodes},
        {12, &GraphSession::update_local_node}, {24, &GraphSession::update_local_endpoint},
        {8, &GraphSession::count_endpoints}, {16, &GraphSession::get_info_by_topic},
        {10, &GraphSession::get_names_and_types}, {16, &GraphSession::get_names_and_types_by_node},
        {6, &GraphSession::list_nodes}, {1, &GraphSession::dump_cache},
        {2, &GraphSession::make_invalid_query},
#if SINCE_JAZZY
        {30, &GraphSession::call_context_method},
#endif
#if SINCE_LYRICAL
        {12, &GraphSession::get_info_by_service},
#endif
      };
      std::vector<void (GraphSession::*)()> calls;
      for (const auto & [weight, method] : weights) {
        calls.insert(calls.end(), weight, method);
      }
      return calls;
    }();
  (this->*random_.choose_element(kWeightedCalls))();
}

std::string GraphSession::choose_topic()
{
  static const Strings kTopics = {"rt/a", "rt/a/b", "rt/B", "rq/aRequest", "rr/aReply", "foreign"};
  return random_.choose_element(
    random_.generate_bool(unusual_name_period_) ? kUnusualNames : kTopics);
}

std::string GraphSession::choose_type()
{
  static const Strings kTypes = {"std_msgs::msg::dds_::String_", "Type", "type"};
  return random_.choose_element(
    random_.generate_bool(unusual_name_period_) ? kUnusualNames : kTypes);
}

Node GraphSession::generate_node()
{
  // "/a" + "b" and "/" + "ab" distinguish a pair of names from their concatenation.
  static const Strings kNames = {"a", "b", "ab", "talker", "listener", "Z"};
  static const Strings kNamespaces = {"/", "/a", "/robot"};
  Node target;
  target.node_name = random_.choose_element(
    random_.generate_bool(unusual_name_period_) ? kUnusualNames : kNames);
  target.node_namespace = random_.choose_element(
    random_.generate_bool(unusual_name_period_) ? kUnusualNames : kNamespaces);
  return target;
}

Demangler GraphSession::choose_demangler()
{
  static std::string (* const kFunctions[])(const std::string &) = {
    demangle_identity, demangle_topics_only, demangle_topics_only, reverse_name, keep_last_byte,
    insert_nul,
  };
  static size_t prefix_length;
  switch (random_.generate_int(8)) {
    // Two closures whose results differ between queries, so neither may be memoized.
    case 0:
      return [suffix = std::to_string(random_.generate_int(3))](const std::string & name) {
               return name + suffix;
             };
    case 1:
      prefix_length = random_.generate_int(6);
      return [](const std::string & name) {return name.substr(std::min(prefix_length,
        name.size()));};
    default:
      return random_.choose_element(kFunctions);
  }
}

void GraphSession::replace_callback()
{
  const size_t choice = random_.generate_int(10);
  callback_is_null_ = choice == 0;
  TranscriptLine line(choice == 1 ? "clear_on_change_callback" : "set_on_change_callback");
  if (choice == 0) {
    cache_.set_on_change_callback(std::function<void()>());
  } else if (choice == 1) {
    cache_.clear_on_change_callback();
  } else {
    // Each callback adds a different increment, so a call of a stale callback is detected.
    cache_.set_on_change_callback(
      [this, choice] {
        callback_sum_ += choice;
        if (callback_throws_) {
          throw TestException();
        }
      });
  }
  line << choice << callback_sum_;
}

void run_graph_session(Random & random)
{
  GraphSession session(random);
  for (size_t call_count = random.generate_int(random.generate_bool(10) ? 3000 : 500);
    call_count > 0; --call_count) {
    session.make_random_call();
  }
}

}  // namespace compare
