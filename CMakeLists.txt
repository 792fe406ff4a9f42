cmake_minimum_required(VERSION 3.22)
project(yoke VERSION 0.2.1 LANGUAGES C
        DESCRIPTION "C compiler driver that runs OpenMP loops on the GPU and the CPU")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE -O2)
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
option(YOKE_TESTS "Build the tests" OFF)
option(YOKE_WERROR "Treat warnings as errors" OFF)
set(SUPPORT ${CMAKE_BINARY_DIR}/lib/yoke)

add_compile_options(-Wall -Wextra -Wshadow -Wmissing-prototypes -U_FORTIFY_SOURCE
                    $<$<BOOL:${YOKE_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE XXH_INLINE_ALL HAVE_DECL_BASENAME=1
                        YOKE_VERSION="${PROJECT_VERSION}")
include_directories(src)

set(LLVM_FOLDERS /usr/lib/llvm-20 /usr/lib/llvm-19 /usr/lib/llvm-18 /usr/lib/llvm-17)
find_path(CLANG_INCLUDE clang-c/Index.h HINTS ${LLVM_FOLDERS} PATH_SUFFIXES include REQUIRED)
find_library(CLANG_LIBRARY clang HINTS ${CLANG_INCLUDE}/../lib REQUIRED)
find_library(JANSSON_ARCHIVE libjansson.a REQUIRED)
find_library(IBERTY_LIBRARY iberty REQUIRED)
find_path(CUDA_INCLUDE nvrtc.h HINTS ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda
          PATH_SUFFIXES include)

function(add_layer name)
  file(GLOB sources CONFIGURE_DEPENDS src/${name}/*.c)
  list(FILTER sources EXCLUDE REGEX "/(main|cuda|cuda_absent|no_loader|wrapped|preinit|tls_mark)\\.c$")
  add_library(${name} OBJECT ${sources})
endfunction()
foreach(layer util ir analysis codegen device memory interpose runtime frontend driver)
  add_layer(${layer})
endforeach()
target_include_directories(frontend SYSTEM PUBLIC ${CLANG_INCLUDE})
# The wrapper of dlopen needs its tail call. Those of malloc must reach their thread's variables
# without calling the loader, which allocates.
set(WRAPPER_FLAGS -O2 -ftls-model=initial-exec)
target_compile_options(interpose PRIVATE ${WRAPPER_FLAGS})
target_link_libraries(frontend PUBLIC ${CLANG_LIBRARY})
target_link_libraries(driver PUBLIC ${IBERTY_LIBRARY})
add_library(no_loader OBJECT src/runtime/no_loader.c)

if(CUDA_INCLUDE)
  target_sources(device PRIVATE src/device/cuda.c)
  target_include_directories(device SYSTEM PRIVATE ${CUDA_INCLUDE})
else()
  message(NOTICE "No CUDA toolkit was found, so this build leaves out the CUDA back end.")
  target_sources(device PRIVATE src/device/cuda_absent.c)
endif()

add_executable(yokecc src/driver/main.c)
target_link_libraries(yokecc driver util)
add_executable(yoke-front src/frontend/main.c)
target_link_libraries(yoke-front frontend codegen analysis ir util)
set_target_properties(yoke-front PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${SUPPORT})
add_executable(yoke src/cli/main.c src/cli/cache.c src/cli/devices.c src/cli/page.c src/cli/report.c
               src/runtime/cache.c src/runtime/settings.c src/runtime/summary.c)
target_link_libraries(yoke device util ${JANSSON_ARCHIVE})

include(cmake/runtime.cmake)
include(cmake/api.cmake)
include(cmake/install.cmake)
if(YOKE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
