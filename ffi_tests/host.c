// Interaction with the host process: scheduling, a failed stderr and thread cancellation.
#include <sched.h>

#include "../tests/support/held_lock.h"
#include "support/enclave.h"
#include "support/graph.h"

static size_t yield_count;

// Interposes libc's function, for the library under test too.
int sched_yield(void)
{
  __atomic_fetch_add(&yield_count, 1, __ATOMIC_RELAXED);
  return 0;
}

static void discover_participant(void * unused)
{
  (void)unused;
  CHECK_OK(rdc_graph_cache_add_participant(cache, GID(9), STR("/"), NULL));
}

static void count_writers(void * unused)
{
  (void)unused;
  CHECK_EQ(count_endpoints(WRITER, "rt/chatter"), 1);
}

// A thread that yields runs again only when the lock holder's time slice expires.
TEST(a_thread_that_waits_for_the_lock_sleeps_and_does_not_yield)
{
  held_lock_t held_lock;
  worker_t writer, reader;
  add_talker_and_listener();
  hold_lock(&held_lock, cache);
  start_blocked_worker(&writer, discover_participant, NULL);
  start_worker(&reader, count_writers, NULL, 0);
  WAIT_UNTIL(ATOMIC_LOAD(reader.has_returned) || is_blocked(ATOMIC_LOAD(reader.id)));
  release_lock(&held_lock);
  CHECK(!join_worker(&writer) && !join_worker(&reader));
  CHECK_EQ(yield_count, 0);
}

static void report_oversized_name(void)
{
  static const char name[70000] = "";
  const rdc_string_t enclave = {name, sizeof(name)};
  CHECK_EQ(rdc_graph_cache_add_participant(cache, GID(9), enclave, NULL), RMW_RET_INVALID_ARGUMENT);
  CHECK_OK(rdc_report_error(STR("discovery")));
}

static rmw_ret_t demangle_with_error(void * state, rdc_string_t name, rdc_buffer_t * result)
{
  (void)state, (void)name, (void)result;
  return RMW_RET_ERROR;
}

static void query_with_failing_demangler(void)
{
  CHECK_STREQ(
    format_topics(&(rdc_filter_t){{demangle_with_error, NULL, NULL}, rdc_filter_raw()->types}), "");
}

static void init_context_without_security_files(void)
{
  init_options(&outputs.options, "/", "/");
  CHECK_OK(rdc_context_init(&outputs.context, RMW_IDENTIFIER, &outputs.options, STR(""), false));
}

static void (* const warning_triggers[])(void) =
{report_oversized_name, query_with_failing_demangler, init_context_without_security_files};

// Warnings are rate-limited per process, so each is emitted in a child process.
TEST(a_warning_is_dropped_if_stderr_is_full_or_closed)
{
  add_talker_and_listener();
  FOR_EACH_ROW(i, warning_triggers) {
    for (int failure_mode = 0; failure_mode < STDERR_FAILURE_MODE_COUNT; ++failure_mode) {
      const pid_t child_pid = start_child();
      if (child_pid == 0) {
        break_stderr(failure_mode);
        warning_triggers[i]();
        _exit(!are_stderr_settings_unchanged());
      }
      CHECK_EQ(join_child(child_pid), 0);
    }
  }
}

TEST(a_warning_is_written_to_a_writable_pipe_or_socket)
{
  add_talker_and_listener();
  FOR_EACH_ROW(i, warning_triggers) {
    for (int is_socket = 0; is_socket <= 1; ++is_socket) {
      int descriptors[2];
      char text[1024] = "";
      CHECK(
        (is_socket ? socketpair(AF_UNIX, SOCK_STREAM, 0, descriptors) : pipe(descriptors)) == 0);
      const pid_t child_pid = start_child();
      if (child_pid == 0) {
        CHECK(dup2(descriptors[1], STDERR_FILENO) >= 0);
        warning_triggers[i]();
        _exit(0);
      }
      close(descriptors[1]);
      CHECK_EQ(join_child(child_pid), 0);
      CHECK(read(descriptors[0], text, sizeof(text) - 1) > 0);
      close(descriptors[0]);
      CHECK_CONTAINS(text, "[WARN] [rmw_dds_common]: ");
    }
  }
}

static rmw_ret_t cancel_thread_and_demangle(void * state, rdc_string_t name, rdc_buffer_t * result)
{
  (void)state;
  cancel_this_thread();
  return rdc_buffer_append(result, name);
}

static rmw_ret_t cancel_thread_and_publish(void * state, const rdc_announcement_t * announcement)
{
  (void)announcement;
  if (*(bool *)state) {
    cancel_this_thread();
  }
  return RMW_RET_OK;
}

static void cancel_thread_on_change(void * state)
{
  (void)state;
  cancel_this_thread();
}

static void * cancel_thread_and_allocate(size_t size, void * state)
{
  (void)state;
  cancel_this_thread();
  return malloc(size);
}

static void cancel_in_demangler(void * unused)
{
  (void)unused;
  const rdc_demangler_t demangler = {cancel_thread_and_demangle, NULL, NULL};
  CHECK_CONTAINS(
    format_topics(&(rdc_filter_t){demangler, demangler}), "rt/chatter=" STRING_TYPE ";");
}

static void cancel_in_announcement_callback(void * unused)
{
  (void)unused;
  CHECK_OK(
    rdc_graph_cache_get_announcement(cache, GID(1), cancel_thread_and_publish, &(bool){true}));
}

static void cancel_in_change_callback(void * unused)
{
  CHECK_OK(rdc_graph_cache_set_on_change_callback(cache, cancel_thread_on_change, NULL));
  discover_participant(unused);
  CHECK_OK(rdc_graph_cache_set_on_change_callback(cache, NULL, NULL));
}

static void cancel_in_allocator(void * unused)
{
  (void)unused;
  rcutils_allocator_t cancelling_allocator = rcutils_get_default_allocator();
  cancelling_allocator.allocate = cancel_thread_and_allocate;
  CHECK_OK(
    rdc_graph_cache_get_node_names(
      cache, &cancelling_allocator, &outputs.names, &outputs.namespaces, NULL));
}

// Opening a file and writing to stderr are cancellation points inside the library.
static void cancel_before_opening_file(void * unused)
{
  (void)unused;
  CHECK(pthread_cancel(pthread_self()) == 0);
  CHECK_OK(rdc_security_files_find(STR("."), STR(""), true, allocator, &outputs.files, NULL));
}

static void cancel_before_warning(void * unused)
{
  (void)unused;
  CHECK(pthread_cancel(pthread_self()) == 0);
  report_oversized_name();
}

// Asserts that `function` returns, and the thread is cancelled at the next cancellation point.
static void check_cancellation_deferred(void (* function)(void *))
{
  worker_t worker;
  start_worker(&worker, function, NULL, 0);
  CHECK(join_worker(&worker));
  CHECK(worker.has_returned);
}

TEST(a_thread_may_be_cancelled_inside_any_call)
{
  static void (* const functions[])(void *) = {
    cancel_in_demangler, cancel_in_change_callback, cancel_in_allocator, cancel_before_opening_file,
    cancel_before_warning, cancel_in_announcement_callback};
  enter_temporary_enclave();
  write_file("key.p11", "pkcs11:id=1", 11);
  add_talker_and_listener();
  FOR_EACH_ROW(i, functions) {
    check_cancellation_deferred(functions[i]);
    add_endpoint(WRITER, 100 + i, 1, "rt/after");
    CHECK_EQ(count_endpoints(WRITER, "rt/after"), i + 1);
  }
}

static void add_local_node(void * unused)
{
  (void)unused;
  CHECK_OK(rdc_context_update(&outputs.context, &NODE_UPDATE(RDC_ADD, "a")));
}

TEST(a_thread_may_be_cancelled_inside_the_publish_function)
{
  bool should_cancel = true;
  init_default_context(&outputs.context);
  CHECK_OK(rdc_context_start(&outputs.context, GID(1), cancel_thread_and_publish, &should_cancel));
  check_cancellation_deferred(add_local_node);
  should_cancel = false;
  add_local_node(NULL);
  CHECK_EQ(count_nodes(&outputs.context.graph_cache), 2);
}

TEST(calls_preserve_a_disabled_cancellation_state)
{
  int cancel_state;
  add_talker_and_listener();
  CHECK(pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state) == 0);
  discover_participant(NULL);
  CHECK_STREQ(format_topics(rdc_filter_topics()), "/chatter=std_msgs/msg/String;");
  CHECK(pthread_setcancelstate(cancel_state, &cancel_state) == 0);
  CHECK_EQ(cancel_state, PTHREAD_CANCEL_DISABLE);
}
