// Measures single calls on the librmw_dds_common.so that the loader finds, or on the C library.
// Prints a JSON array with one result for each case. scripts/bench runs it.

#include <unistd.h>

#include <iostream>
#include <string>
#include <thread>
#include <vector>

#include "c_graph.hpp"
#include "cases.hpp"
#include "cpp_graph.hpp"
#include "loaded_library.hpp"

template<typename Graph>
static void run_cases(const bench::Scenario & scenario, const std::vector<std::string> & case_names)
{
  bench::Benchmark<Graph> benchmark(scenario);
  for (size_t index = 0; index < case_names.size(); ++index) {
    std::cout << (index == 0 ? "[" : ", ") << benchmark.run_case(case_names[index]);
  }
  std::cout << "]\n";
}

int main(int argc, char ** argv)
{
  const std::vector<std::string> args(argv + 1, argv + argc);
  if (args.size() < 4 || (args[1] != "cpp" && args[1] != "c") || std::atoi(argv[3]) < 1) {
    std::cerr << "usage: calls EXPECTED_LIBRARY_PATH cpp|c NODE_COUNT CASE...\n";
    return 2;
  }
  // Every ROS process is multithreaded. In a single-threaded one, malloc and mutexes are cheaper.
  std::thread(pause).detach();
  try {
    bench::check_loaded_library(args[0]);
    const auto run_benchmark = args[1] == "c" ? run_cases<bench::CGraph> :
      run_cases<bench::CppGraph>;
    run_benchmark(bench::Scenario(std::stoul(args[2])), {args.begin() + 3, args.end()});
  } catch (const std::exception & error) {
    std::cerr << argv[0] << ": " << error.what() << '\n';
    return 1;
  }
}
