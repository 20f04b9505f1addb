#!/usr/bin/env bash
# Configures the venv of ROS wheels $1, which is named after its distro, as an underlay.
set -euo pipefail

prefix=$1
export _ROS_WHEELS_BOOTSTRAP_COMPLETE=1
evaluate_python() { "$prefix/bin/python3" -c "import numpy, sysconfig; print($1)"; }
site_packages=$(evaluate_python 'sysconfig.get_path("platlib")')
python_include=$(evaluate_python 'sysconfig.get_path("include")')
numpy_include=$(evaluate_python 'numpy.get_include()')
tinyxml2_paths=("$site_packages"/ros_fast*.libs/libtinyxml2-*)

# The exported CMake files contain paths from the machine that built the wheels.
grep -rlZE --include='*.cmake' '/opt/python/|/usr/lib64/libtinyxml2' "$prefix/share" |
  xargs -0 sed -i -E \
    -e "s|/opt/python/[^;\"]*/numpy/_core/include|$numpy_include|g" \
    -e "s|/opt/python/[^;\"]*/include/python[0-9.]+|$python_include|g" \
    -e "s|/usr/lib64/libtinyxml2\.so|${tinyxml2_paths[0]}|g"

# Message packages would export NumPy's headers, which CMake rejects for a path in the source tree.
sed -i -E 's|(\$\{Python3_NumPy_INCLUDE_DIRS\})\)|"$<BUILD_INTERFACE:\1>")|' \
  "$prefix/share/rosidl_generator_py/cmake/rosidl_generator_py_generate_interfaces.cmake"

# tracetools links -llttng-ust, which the wheels contain under a hashed name only.
mkdir "$prefix/lib/link"
ln -s "$site_packages"/ros_tracetools.libs/liblttng-ust-????????.so.* \
  "$prefix/lib/link/liblttng-ust.so"

print_prepend_call() { printf '_ros_prepend_path %s %q\n' "$@"; }

# colcon chains an overlay's setup files to these, so sourcing the overlay alone is enough.
{
  cat <<'SETUP'
_ros_prepend_path() {
  eval "case :\${$1:-}: in *:\"\$2\":*) ;; *) export $1=\"\$2\${$1:+:\$$1}\" ;; esac"
}
# Without this, Python re-executes with LD_LIBRARY_PATH reordered, which may hide an overlay.
export _ROS_WHEELS_BOOTSTRAP_COMPLETE=1
export ROS_VERSION=2 ROS_PYTHON_VERSION=3
SETUP
  echo "export ROS_DISTRO=${prefix##*/}"
  print_prepend_call PATH "$prefix/bin"
  print_prepend_call AMENT_PREFIX_PATH "$prefix"
  print_prepend_call CMAKE_PREFIX_PATH "$prefix"
  print_prepend_call LIBRARY_PATH "$prefix/lib/link"
  for directory in "$site_packages"/ros_*.libs "$prefix/lib"; do
    print_prepend_call LD_LIBRARY_PATH "$directory"
  done
  echo 'unset -f _ros_prepend_path'
} >"$prefix/local_setup.sh"
for name in local_setup.bash local_setup.zsh setup.sh setup.bash setup.zsh; do
  ln -s local_setup.sh "$prefix/$name"
done
