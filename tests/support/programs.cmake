# Settings for the test programs that pytest builds against an install.
set(SANITIZER "" CACHE STRING "address or thread: build for that sanitizer")

find_package(Threads REQUIRED)
link_libraries(Threads::Threads)
include_directories("${CMAKE_CURRENT_LIST_DIR}/..")

set(CMAKE_CXX_STANDARD 17)
add_compile_options(-Wall -Wextra -Werror)
if(SANITIZER)
  add_compile_options(-O1 -g1 -fno-omit-frame-pointer -fsanitize=${SANITIZER})
  add_link_options(-fsanitize=${SANITIZER})
endif()
