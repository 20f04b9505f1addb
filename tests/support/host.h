// Threads, child processes and stderr failures, as a host process may have them. For C and C++.
#ifndef SUPPORT__HOST_H_
#define SUPPORT__HOST_H_

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "require.h"

static inline double get_monotonic_seconds(void)
{
  struct timespec current_time;
  clock_gettime(CLOCK_MONOTONIC, &current_time);
  return current_time.tv_sec + current_time.tv_nsec * 1e-9;
}

// Only a failing test reaches this timeout, so it is sized for the slowest machine.
#define TIMEOUT_SECONDS 60

// Polls until the condition is true, and aborts on timeout. Unlike a lock, polling creates no
// happens-before edge, so it hides no data race from ThreadSanitizer.
#define WAIT_UNTIL(...) \
  for (const double deadline = get_monotonic_seconds() + TIMEOUT_SECONDS; !(__VA_ARGS__); \
    usleep(1000)) \
  require_true(get_monotonic_seconds() < deadline, "timeout: " #__VA_ARGS__, __FILE__, __LINE__)

#define ATOMIC_LOAD(variable) __atomic_load_n(&(variable), __ATOMIC_RELAXED)
#define ATOMIC_STORE(variable, value) __atomic_store_n(&(variable), value, __ATOMIC_RELAXED)

// Returns whether /proc/self/task/<thread_id>/<file> starts with `prefix`.
static inline bool thread_file_starts_with(int thread_id, const char * file, const char * prefix)
{
  char path[64], text[64] = "";
  snprintf(path, sizeof(path), "/proc/self/task/%d/%s", thread_id, file);
  const int descriptor = open(path, O_RDONLY);
  if (descriptor < 0) {
    return false;
  }
  const bool was_read = read(descriptor, text, sizeof(text) - 1) > 0;
  close(descriptor);
  return was_read && strncmp(text, prefix, strlen(prefix)) == 0;
}

// Returns whether `thread_id` is in a futex wait in three consecutive samples.
static inline bool is_blocked(int thread_id)
{
  char futex_prefix[16];
  snprintf(futex_prefix, sizeof(futex_prefix), "%d ", SYS_futex);
  for (int sample = 0; sample < 3; ++sample) {
    if (usleep(sample * 1000) != 0 ||
      !thread_file_starts_with(thread_id, "syscall", futex_prefix)) {
      return false;
    }
  }
  return true;
}

// Counts this process's threads whose name starts with `name_prefix`.
static inline int count_threads(const char * name_prefix)
{
  int thread_count = 0;
  DIR * task_directory = opendir("/proc/self/task");
  REQUIRE(task_directory != NULL);
  for (const struct dirent * entry; (entry = readdir(task_directory)) != NULL; ) {
    const int thread_id = atoi(entry->d_name);
    if (thread_id != 0 && thread_file_starts_with(thread_id, "comm", name_prefix)) {
      ++thread_count;
    }
  }
  closedir(task_directory);
  return thread_count;
}

#define PACING_THREAD_NAME "rmw_dds_pacing"

// A thread that runs `body(state)`.
typedef struct worker_s
{
  void (* body)(void * state);
  void * state;
  pthread_t handle;
  int id;
  bool has_returned;
} worker_t;

static inline void * run_worker(void * argument)
{
  worker_t * worker = (worker_t *)argument;
  ATOMIC_STORE(worker->id, (int)syscall(SYS_gettid));
  worker->body(worker->state);
  ATOMIC_STORE(worker->has_returned, true);
  pthread_testcancel();
  return NULL;
}

// `stack_bytes` is zero for the default size. A smaller value than the platform's minimum is
// raised.
static inline void start_worker(
  worker_t * worker, void (* body)(void *), void * state, size_t stack_bytes)
{
  const size_t min_stack_bytes = sysconf(_SC_THREAD_STACK_MIN);
  pthread_attr_t attributes;
  memset(worker, 0, sizeof(*worker));
  worker->body = body;
  worker->state = state;
  REQUIRE(pthread_attr_init(&attributes) == 0);
  if (stack_bytes != 0) {
    REQUIRE(
      pthread_attr_setstacksize(&attributes, stack_bytes < min_stack_bytes ? min_stack_bytes :
        stack_bytes) == 0);
  }
  REQUIRE(pthread_create(&worker->handle, &attributes, run_worker, worker) == 0);
  pthread_attr_destroy(&attributes);
}

// Starts a worker, and returns once it waits for a lock or a condition.
static inline void start_blocked_worker(worker_t * worker, void (* body)(void *), void * state)
{
  start_worker(worker, body, state, 0);
  WAIT_UNTIL(ATOMIC_LOAD(worker->has_returned) || is_blocked(ATOMIC_LOAD(worker->id)));
  REQUIRE(!ATOMIC_LOAD(worker->has_returned));
}

// Joins `worker`, and returns whether it was cancelled.
static inline bool join_worker(worker_t * worker)
{
  void * result = NULL;
  struct timespec deadline = {time(NULL) + TIMEOUT_SECONDS, 0};
  REQUIRE(pthread_timedjoin_np(worker->handle, &result, &deadline) == 0);
  return result == PTHREAD_CANCELED;
}

// Cancels the calling thread and reaches a cancellation point, as a callback that logs or sleeps
// does when another thread has cancelled it.
static inline void cancel_this_thread(void)
{
  REQUIRE(pthread_cancel(pthread_self()) == 0);
  pthread_testcancel();
}

// Like fork. SIGALRM terminates a child that hangs.
static inline pid_t start_child(void)
{
  fflush(stdout);
  const pid_t child = fork();
  REQUIRE(child >= 0);
  if (child == 0) {
    alarm(TIMEOUT_SECONDS);
  }
  return child;
}

// Waits for `child`, and returns its exit status or the negated number of the terminating signal.
static inline int join_child(pid_t child)
{
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

// Irreversibly drops all capabilities, so that file mode bits also apply to root. Unlike setuid,
// this also works in a user namespace that maps only root.
static inline void drop_privileges(void)
{
  struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
  struct __user_cap_data_struct capabilities[_LINUX_CAPABILITY_U32S_3];
  memset(capabilities, 0, sizeof(capabilities));
  REQUIRE(syscall(SYS_capset, &header, capabilities) == 0);
}

// Failure modes of the reader of stderr, such as a launcher or the journal.
enum {FULL_PIPE, CLOSED_PIPE, FULL_SOCKET, CLOSED_SOCKET, CLOSED_STDERR, STDERR_FAILURE_MODE_COUNT};

static inline void break_stderr(int failure_mode)
{
  int descriptors[2];
  const bool is_socket = failure_mode == FULL_SOCKET || failure_mode == CLOSED_SOCKET;
  REQUIRE((is_socket ? socketpair(AF_UNIX, SOCK_STREAM, 0, descriptors) : pipe(descriptors)) == 0);
  REQUIRE(signal(SIGPIPE, SIG_DFL) != SIG_ERR && dup2(descriptors[1], STDERR_FILENO) >= 0);
  if (failure_mode == FULL_PIPE || failure_mode == FULL_SOCKET) {
    const char padding[4096] = "";
    REQUIRE(fcntl(descriptors[1], F_SETFL, O_NONBLOCK) == 0);
    while (write(descriptors[1], padding, sizeof(padding)) > 0) {}
    REQUIRE(errno == EAGAIN && fcntl(descriptors[1], F_SETFL, 0) == 0);
  } else {
    close(failure_mode == CLOSED_STDERR ? STDERR_FILENO : descriptors[0]);
  }
}

// After break_stderr: returns whether stderr is still blocking and SIGPIPE is still fatal.
static inline bool are_stderr_settings_unchanged(void)
{
  sigset_t blocked_signals;
  const int flags = fcntl(STDERR_FILENO, F_GETFL);
  pthread_sigmask(SIG_BLOCK, NULL, &blocked_signals);
  return (flags < 0 || !(flags & O_NONBLOCK)) && !sigismember(&blocked_signals, SIGPIPE) &&
         signal(SIGPIPE, SIG_DFL) == SIG_DFL;
}

#endif  // SUPPORT__HOST_H_
