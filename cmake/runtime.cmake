# The runtime is linked into each program, so that programs need nothing installed where they run.
# Each variant is one object in which only the names that generated code calls, and the wrappers of
# libc, are global: nothing else can collide with a name of the program's.
add_layer(api)
add_layer(mpi)
target_include_directories(api PUBLIC include)
add_library(preinit OBJECT src/runtime/preinit.c)
foreach(end first last)
  add_library(${end}_mark OBJECT src/runtime/tls_mark.c)
  target_compile_definitions(${end}_mark PRIVATE MARK_DATA=${end}_data MARK_ZEROS=${end}_zeros)
  target_sources(runtime INTERFACE $<TARGET_OBJECTS:${end}_mark>)
endforeach()
function(add_runtime file)
  cmake_parse_arguments(ARG "" "" "LAYERS;RENAME" ${ARGN})
  set(layers first_mark util ir analysis codegen device memory runtime api ${ARG_LAYERS} last_mark)
  list(TRANSFORM layers REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
  set(object ${CMAKE_BINARY_DIR}/runtime-${file})
  add_custom_command(
    OUTPUT ${SUPPORT}/${file}
    COMMAND ${CMAKE_LINKER} -r ${objects} ${JANSSON_ARCHIVE} -o ${object}.all
    COMMAND ${CMAKE_OBJCOPY} ${ARG_RENAME} ${object}.all
    COMMAND ${CMAKE_LINKER} -r ${object}.all $<TARGET_OBJECTS:no_loader> -o ${object}
    COMMAND ${CMAKE_OBJCOPY} --localize-hidden --wildcard -L "json*" -L "hashtable*" -L "strbuffer*"
            -L "utf8*" -L "do_*" -L "dtoa*" ${object}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${SUPPORT}
    COMMAND ${CMAKE_COMMAND} -E copy ${object} ${SUPPORT}/${file}
    DEPENDS ${layers} no_loader ${objects}
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(runtime-${file} ALL DEPENDS ${SUPPORT}/${file})
endfunction()

add_runtime(program.o LAYERS interpose preinit)
add_runtime(mpi.o LAYERS interpose preinit mpi)
add_runtime(library.o)
add_runtime(static.o RENAME --redefine-sym dlopen=yoke_no_dlopen)

add_library(wrapped OBJECT src/runtime/wrapped.c)
add_custom_target(runtime-wrapped.o ALL
                  ${CMAKE_COMMAND} -E copy_if_different $<TARGET_OBJECTS:wrapped> ${SUPPORT}/wrapped.o
                  DEPENDS wrapped)
