# The compiler's flags. The bits of a terrain depend on them, so they are esker's own wherever it is built.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
# Not for every target: sources keep helpers in anonymous namespaces, and Highway includes some once an instruction set.
set(CMAKE_UNITY_BUILD OFF)

# Sets `variable` to those words of the text `flags` that match `pattern`; with EXCLUDE for `mode`, to the rest.
function(esker_filter_flags variable flags mode pattern)
  string(REGEX MATCHALL "([^ \"]|\"[^\"]*\")+" words "${flags}")
  list(FILTER words ${mode} REGEX "${pattern}")
  list(JOIN words " " flags)
  set(${variable} "${flags}" PARENT_SCOPE)
endfunction()

# Given to the linker, some of these make a library turn off subnormal numbers in whichever program loads it.
string(JOIN "|" inexact "^-Ofast$" "^-mfpmath=.*387" "^-ffp-model=(fast|aggressive)$"
  "^-f(fast|associative|reciprocal)-math$"
  "^-f(unsafe-math-optimizations|finite-math-only|no-signed-zeros|single-precision-constant)$")

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
  endif()
  foreach(configuration ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
    string(TOUPPER ${configuration} configuration)
    esker_filter_flags(found "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${configuration}}" INCLUDE "${inexact}")
    if(found)
      message(FATAL_ERROR "${found} would change esker's heights and lose its voids: take it out of CMAKE_CXX_FLAGS")
    endif()
  endforeach()
else()
  # Of a parent project's flags, only those stay that choose the platform, the standard library or a sanitizer.
  string(JOIN "|" platform "^--(sysroot|target|gcc-toolchain)=" "^-(stdlib|mabi|mfloat-abi)=" "^-f(no-)?sanitize"
    "^-D_GLIBCXX_USE_CXX11_ABI" "^-D_GLIBCXX_DEBUG")
  foreach(property COMPILE_OPTIONS COMPILE_DEFINITIONS INCLUDE_DIRECTORIES LINK_OPTIONS)
    get_directory_property(inherited ${property})
    list(TRANSFORM inherited PREPEND -D REGEX "^_GLIBCXX")
    list(FILTER inherited INCLUDE REGEX "${platform}")
    list(JOIN inherited " " inherited)
    string(APPEND CMAKE_CXX_FLAGS " ${inherited}")
    set_property(DIRECTORY PROPERTY ${property})
  endforeach()
  set_property(DIRECTORY PROPERTY LINK_LIBRARIES)
  esker_filter_flags(CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS}" INCLUDE "${platform}")
  foreach(kind EXE SHARED MODULE)
    esker_filter_flags(CMAKE_${kind}_LINKER_FLAGS "${CMAKE_${kind}_LINKER_FLAGS}" EXCLUDE "${inexact}")
  endforeach()
  # Unoptimised, it would be too slow to debug a game with.
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release)
  endif()
  foreach(configuration ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
    string(TOUPPER ${configuration} configuration)
    set(CMAKE_CXX_FLAGS_${configuration} "-O3 -DNDEBUG")
    unset(CMAKE_INTERPROCEDURAL_OPTIMIZATION_${configuration})
  endforeach()
  set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
  set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)
  # Flags that were given to add_definitions are in no property.
  remove_definitions(-Ofast -ffast-math -funsafe-math-optimizations -ffinite-math-only -march=native -Werror)
endif()

# A fused multiply-add rounds once where a multiply and an add round twice, so it would give each CPU its own bits.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
# g++ need not collect its own garbage before it holds 512 MB.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=524288>)
