"""Settings for running a program under AddressSanitizer or ThreadSanitizer."""

from functools import cache

from test_support.commands import try_command

# Every variable is set, so that the user's environment cannot disable a check.
SANITIZER_OPTIONS = {
    "ASAN_OPTIONS": "detect_leaks=1:detect_stack_use_after_return=1",
    "LSAN_OPTIONS": "",
    # By default each process that exits with threads first sleeps for a second.
    "TSAN_OPTIONS": "halt_on_error=1:atexit_sleep_ms=0",
    # When glibc trims its cache of stacks, it frees the thread-local storage of threads that have
    # exited, under a lock that ThreadSanitizer cannot detect. This cache size prevents trimming.
    "GLIBC_TUNABLES": f"glibc.pthread.stack_cache_size={4 << 30}",
}


@cache
def get_launch_prefix() -> tuple[str, ...]:
    """Returns a command prefix that disables address randomization, where that is permitted.

    The sanitizers of GCC 12 and older crash at start-up with the ASLR entropy of recent kernels.
    """
    prefix = ("setarch", "--addr-no-randomize")
    return prefix if try_command(*prefix, "true").returncode == 0 else ()
