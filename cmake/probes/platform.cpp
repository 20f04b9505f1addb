// Platform properties, from the compiler's macros and rmw's headers.
#include <cstddef>

#include "probe_value.hpp"
#include "rmw_dds_common_rs_distro.h"

#ifdef __GLIBC__
#define TARGET_SUFFIX "-unknown-linux-gnu"
#else
#define TARGET_SUFFIX "-unknown-linux-musl"
#endif

extern constexpr ProbeValue probe_values[] = {
  {"GID size", RMW_GID_STORAGE_SIZE},

#if defined(RDC_SINCE_LYRICAL)
  {"API level", "lyrical"},
#elif defined(RDC_SINCE_JAZZY)
  {"API level", "jazzy"},
#else
  {"API level", "humble"},
#endif

#if !defined(__GLIBCXX__)
  {"unsupported library", "a standard library other than libstdc++"},
#elif !_GLIBCXX_USE_CXX11_ABI
  {"unsupported library", "libstdc++ with the old ABI (_GLIBCXX_USE_CXX11_ABI=0)"},
#elif defined(_GLIBCXX_DEBUG)
  {"unsupported library", "libstdc++ in debug mode (_GLIBCXX_DEBUG)"},
#endif

#if defined(__x86_64__) && defined(__LP64__)
  {"Rust target", "x86_64" TARGET_SUFFIX},
#elif defined(__i386__)
  {"Rust target", "i686" TARGET_SUFFIX},
#elif defined(__AARCH64EL__) && defined(__LP64__)
  {"Rust target", "aarch64" TARGET_SUFFIX},
#elif defined(__ARMEL__) && defined(__ARM_PCS_VFP) && __ARM_ARCH >= 7
  {"Rust target", "armv7" TARGET_SUFFIX "eabihf"},
#elif defined(__riscv) && __riscv_xlen == 64
  {"Rust target", "riscv64gc" TARGET_SUFFIX},
#endif
};
