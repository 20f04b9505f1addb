// Makes seeded random calls and prints their results, for comparison between libraries.
//
// Usage: compare                         lists the suites of this distro, each with its weight
//        compare <suite> <seed> <calls>  prints a transcript

#include <cstdio>
#include <string>

#include "compare/suites.hpp"

namespace
{

const struct
{
  const char * name;
  int weight;
  void (* run_calls)(support::Random &);
} kSuites[] = {
  {"graph", 70, compare::run_graph_session},
  {"compatibility", 12, compare::call_check_compatible},
  {"gid", 3, compare::call_gid_functions},
  {"time", 1, compare::call_clamp_time},
#if SINCE_JAZZY
  {"best_available", 8, compare::call_best_available},
  {"user_data", 5, compare::call_user_data_function},
#endif
#if HAS_ENCLAVES
  {"enclave", 1, compare::run_enclave_session},
#endif
};

}  // namespace

int main(int argc, char ** argv)
{
  REQUIRE(argc == 1 || argc == 4);
  for (const auto & suite : kSuites) {
    if (argc == 1) {
      std::printf("%s %d\n", suite.name, suite.weight);
    } else if (argv[1] == std::string(suite.name)) {
      support::Random random(std::stoull(argv[2]));
      for (const size_t call_count =
        std::stoul(argv[3]); compare::TranscriptLine::line_count < call_count; ) {
        suite.run_calls(random);
      }
    }
  }
}
