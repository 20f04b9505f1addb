// Enclave lookups while files are added and removed. No file is unreadable and each URI is a
// complete line, because those cases differ from stock.

#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <unordered_map>

#include "compare/suites.hpp"
#include "rcutils/logging.h"
#include "support/temp_dir.hpp"

#if HAS_ENCLAVES

namespace compare
{

namespace
{

namespace fs = std::filesystem;

const Strings kEnclaveFiles = {
  "identity_ca.cert.pem", "cert.pem", "key.pem", "permissions_ca.cert.pem", "governance.p7s",
  "permissions.p7s", "crl.pem", "identity_ca.cert.p11", "cert.p11", "key.p11",
  "permissions_ca.cert.p11", "governance.p11", "crl.p11",
};

void replace_file(Random & random, const std::string & name)
{
  static const Strings kContents = {
    "pkcs11:token=a;object=b?pin-value=1", "pkcs11:id=%01\n", "\n \tpkcs11:object=c \r\n",
    "pkcs11:first\npkcs11:second\n", "pkcs11:", "pkcs11:object=\xc3\xa9", "PKCS11:upper",
    "file:pkcs11:x", "pkcs11", "-----BEGIN CERTIFICATE-----\n", "\xff\x80", "\n", "",
    "pkcs11:object=\xff",
  };
  const fs::path path = "enclave/" + name;
  fs::remove(path);
  if (random.generate_bool(8)) {
    return;
  }
  if (random.generate_bool(4)) {
    fs::create_symlink("../linked_" + name, path);
  }
  std::ofstream(path) << random.choose_element(kContents);
}

void look_up_files(Random & random)
{
  static const Strings kPrefixes = {"", "file:", "file://", "\xff "};
  static const Strings kUnusualRoots = {
    "enclave/", "./enclave", "enclave/../enclave", "\xff link", "missing", "", "enclave/cert.pem",
#if SINCE_JAZZY
    // Humble's stock keeps both slashes in the path. This library drops one, as later releases do.
    "enclave//",
#endif
  };
  const std::string prefix = random.choose_element(kPrefixes);
  const std::string enclave_root = random.generate_bool(2) ? "enclave" :
    random.choose_element(kUnusualRoots);
  std::unordered_map<std::string, std::string> files;
  if (random.generate_bool(4)) {
    files = {{"CERTIFICATE", "stale"}, {"CRL", "stale"}, {"OTHER", "kept"}};
  }

  TranscriptLine line("get_security_files");
  bool is_found;
#if SINCE_JAZZY
  if (const size_t mode = random.generate_int(4); mode > 0) {
    line << (mode > 1);
    is_found = rmw_dds_common::get_security_files(mode > 1, prefix, enclave_root, files);
  } else  // NOLINT
#endif
  {
    is_found = rmw_dds_common::get_security_files(prefix, enclave_root, files);
  }
  line << prefix << enclave_root << is_found;
  // The contents of `files` after a failed lookup differ between stock's releases.
  if (is_found) {
    for (const auto & [key, value] : std::map(files.begin(), files.end())) {
      line << key << value;
    }
  }
}

}  // namespace

void run_enclave_session(Random & random)
{
  // This library logs the missing file as a warning, which is not part of the result.
  RCUTILS_LOGGING_AUTOINIT;
  rcutils_logging_set_default_logger_level(RCUTILS_LOG_SEVERITY_ERROR);

  // Relative paths keep the random directory name out of the transcript.
  const TempDir directory;
  const fs::path original_directory = fs::current_path();
  fs::current_path(directory.path);
  fs::create_directory("enclave");
  fs::create_directory_symlink("enclave", "\xff link");
  for (const std::string & name : kEnclaveFiles) {
    replace_file(random, name);
  }
  for (size_t call_index = 0; call_index < 200; ++call_index) {
    if (random.generate_bool(3)) {
      replace_file(random, random.choose_element(kEnclaveFiles));
    }
    look_up_files(random);
  }
  fs::current_path(original_directory);
}

}  // namespace compare

#endif
