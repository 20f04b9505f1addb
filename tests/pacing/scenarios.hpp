#ifndef SCENARIOS_HPP_
#define SCENARIOS_HPP_

#include <map>
#include <string>

#include "participant.hpp"

#if defined(__SANITIZE_THREAD__) || defined(__SANITIZE_ADDRESS__)
constexpr bool kIsSanitized = true;
#else
constexpr bool kIsSanitized = false;
#endif

/// A scenario receives the RMW and the program's last argument. It aborts if a check fails.
using Scenario = void (*)(RmwLibrary & rmw, const std::string & argument);

inline std::map<std::string, Scenario> scenarios;

#define SCENARIO(name) \
  static void name(RmwLibrary &, const std::string &); \
  static const bool name ## _is_registered = scenarios.emplace(#name, name).second; \
  static void name(RmwLibrary & rmw, [[maybe_unused]] const std::string & argument)

/// Disables the leak check: a child loses its parent's other threads and the memory they owned.
inline bool is_forked_child = false;

inline pid_t start_child_without_leak_check()
{
  const pid_t child = start_child();
  is_forked_child = child == 0;
  return child;
}

#endif  // SCENARIOS_HPP_
