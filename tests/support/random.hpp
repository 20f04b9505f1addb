#ifndef SUPPORT__RANDOM_HPP_
#define SUPPORT__RANDOM_HPP_

#include <cstdint>
#include <iterator>
#include <random>

namespace support
{

class Random
{
public:
  explicit Random(uint64_t seed)
  : engine_(seed) {}

  uint64_t generate_uint64() {return engine_();}
  size_t generate_int(size_t exclusive_max) {return generate_uint64() % exclusive_max;}
  /// Returns true with probability 1 / `denominator`.
  bool generate_bool(size_t denominator) {return generate_int(denominator) == 0;}

  template<typename Container>
  auto & choose_element(Container & items)
  {
    return *std::next(std::begin(items), generate_int(std::size(items)));
  }

private:
  std::mt19937_64 engine_;
};

}  // namespace support

#endif  // SUPPORT__RANDOM_HPP_
