// The result and log output of get_security_files. tests/core/security.rs tests the lookup.

#include <filesystem>
#include <fstream>
#include <string>
#include <unordered_map>

#include "fixture.hpp"
#include "support/temp_dir.hpp"

#if HAS_ENCLAVES

class Enclave : public testing::Test
{
public:
  Enclave()
  {
    rmw_reset_error();
    for (const char * name : {"identity_ca.cert.pem", "cert.pem", "key.pem",
        "permissions_ca.cert.pem", "governance.p7s", "permissions.p7s"})
    {
      std::ofstream(enclave_root / name) << "contents";
    }
  }

  /// RMWs set their own error afterwards, so the cause must be in the log and not the error state.
  void expect_one_log_line(const std::string & substring)
  {
    EXPECT_EQ(take_error(), "");
    ASSERT_EQ(log.lines.size(), 1u);
    EXPECT_NE(log.lines[0].find(substring), std::string::npos) << log.lines[0];
  }

  const TempDir directory;
  const std::filesystem::path enclave_root = directory.path;
  std::unordered_map<std::string, std::string> files = {{"PRIVATE_KEY", "previous value"}};
  LogCapture log;
};

TEST_F(Enclave, CompleteEnclaveReturnsPrefixedPathsAndLogsNothing)
{
  std::ofstream(enclave_root / "key.p11") << "pkcs11:id=1";
  ASSERT_TRUE(rmw_dds_common::get_security_files("file:", enclave_root, files));
  EXPECT_EQ(files.size(), 6u);
  EXPECT_EQ(files["PRIVATE_KEY"], "file:" + (enclave_root / "key.pem").string());
  EXPECT_EQ(log.lines, Strings{});
}

TEST_F(Enclave, AbsentFileReturnsFalseAndClearsTheResult)
{
  std::filesystem::remove(enclave_root / "cert.pem");
  EXPECT_FALSE(rmw_dds_common::get_security_files("file:", enclave_root, files));
  EXPECT_TRUE(files.empty());
  expect_one_log_line("/cert.pem");
}

// `false` would make the RMW use plaintext, and no RMW catches an exception.
TEST_F(Enclave, UnusableFileReturnsTrueWithUnusablePaths)
{
  std::filesystem::create_symlink("nowhere", enclave_root / "crl.pem");
  ASSERT_TRUE(rmw_dds_common::get_security_files("file:", enclave_root, files));
  EXPECT_EQ(files.size(), 7u);
  EXPECT_EQ(files["PRIVATE_KEY"], "file:/dev/null/broken_enclave/key.pem");
  expect_one_log_line("/crl.pem' cannot be used: the path is a dangling link");
}

TEST_F(Enclave, RootOverTheLengthLimitReturnsTrueWithUnusablePaths)
{
  ASSERT_TRUE(rmw_dds_common::get_security_files("", std::string(65537, 'a'), files));
  EXPECT_EQ(files["PRIVATE_KEY"], "/dev/null/broken_enclave/key.pem");
  expect_one_log_line("65536 bytes");
}

#endif
