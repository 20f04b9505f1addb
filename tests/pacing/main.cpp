// Usage: pacing <mock RMW's library> <scenario> <argument>

#include "scenarios.hpp"

extern "C" int __lsan_is_turned_off()
{
  return is_forked_child;
}

int main(int argc, char ** argv)
{
  REQUIRE(argc == 4);
  // Never freed, because exit handlers use `rmw`.
  static RmwLibrary * const rmw = new RmwLibrary(argv[1]);
  scenarios.at(argv[2])(*rmw, argv[3]);
}
