#ifndef SUPPORT__TEMP_DIR_HPP_
#define SUPPORT__TEMP_DIR_HPP_

#include <cstdlib>
#include <filesystem>
#include <string>

#include "support/query_results.hpp"

namespace support
{

/// A temporary directory, removed recursively on destruction.
struct TempDir
{
  TempDir()
  {
    std::string name = std::filesystem::temp_directory_path() / "rmw_dds_common_XXXXXX";
    REQUIRE(mkdtemp(name.data()) != nullptr);
    path = name;
  }

  TempDir(const TempDir &) = delete;
  TempDir & operator=(const TempDir &) = delete;
  ~TempDir() {std::filesystem::remove_all(path);}

  std::filesystem::path path;
};

}  // namespace support

#endif  // SUPPORT__TEMP_DIR_HPP_
