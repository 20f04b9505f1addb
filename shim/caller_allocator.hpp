#ifndef CALLER_ALLOCATOR_HPP_
#define CALLER_ALLOCATOR_HPP_

#include <cstddef>

#include "rcutils/allocator.h"
#include "rmw/names_and_types.h"

namespace rmw_dds_common::detail
{

/// Wraps the caller's allocator for the C ABI for one query. One that is built on std::allocator
/// throws, and no exception may pass through Rust, so an exception becomes a failed allocation.
class CallerAllocator
{
public:
  explicit CallerAllocator(const rcutils_allocator_t * allocator)
  : delegate_(allocator) {}
  CallerAllocator(const CallerAllocator &) = delete;
  CallerAllocator & operator=(const CallerAllocator &) = delete;

  const rcutils_allocator_t * get_wrapper()
  {
    if (delegate_ == nullptr || delegate_->allocate == default_allocate_ ||
      !rcutils_allocator_is_valid(delegate_))
    {
      return delegate_;
    }
    wrapper_ = {allocate, deallocate, reallocate, zero_allocate, this};
    return &wrapper_;
  }

  /// An array of strings keeps its allocator, which must be the caller's own.
  void restore_allocator(rcutils_string_array_t * array) const
  {
    if (array != nullptr && array->allocator.state == this) {
      array->allocator = *delegate_;
    }
  }

  void restore_allocator(rmw_names_and_types_t * result) const
  {
    if (result != nullptr && result->names.allocator.state == this) {
      restore_allocator(&result->names);
      for (size_t i = 0; i < result->names.size; ++i) {
        restore_allocator(&result->types[i]);
      }
    }
  }

private:
  static const rcutils_allocator_t & get_delegate(void * self)
  {
    return *static_cast<CallerAllocator *>(self)->delegate_;
  }

  template<typename Function, typename ... Arguments>
  static void * call_or_return_null(void * self, Function function, Arguments... arguments) noexcept
  try {
    return function(arguments ..., get_delegate(self).state);
  } catch (...) {
    return nullptr;
  }

  static void * allocate(size_t size, void * self) noexcept
  {
    return call_or_return_null(self, get_delegate(self).allocate, size);
  }

  static void * reallocate(void * memory, size_t size, void * self) noexcept
  {
    return call_or_return_null(self, get_delegate(self).reallocate, memory, size);
  }

  static void * zero_allocate(size_t element_count, size_t size, void * self) noexcept
  {
    return call_or_return_null(self, get_delegate(self).zero_allocate, element_count, size);
  }

  static void deallocate(void * memory, void * self) noexcept
  {
    get_delegate(self).deallocate(memory, get_delegate(self).state);
  }

  inline static const auto default_allocate_ = rcutils_get_default_allocator().allocate;

  const rcutils_allocator_t * delegate_;
  rcutils_allocator_t wrapper_;
};

}  // namespace rmw_dds_common::detail

#endif  // CALLER_ALLOCATOR_HPP_
