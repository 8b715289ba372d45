# How the engine's files are compiled: the kernels once per instruction set, and each variant also
# per draw mode and with and without counters. These functions work from any directory.

# Each set's flags match its check in tile/dispatch.c.
function(portaltile_isas out)
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
        set(${out} base avx2 avx512 PARENT_SCOPE)
    elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
        set(${out} neon PARENT_SCOPE)
    else()
        message(FATAL_ERROR "libportaltile runs on x86-64 and AArch64, not ${CMAKE_SYSTEM_PROCESSOR}")
    endif()
endfunction()

function(portaltile_objects target)
    add_library(${target} OBJECT ${ARGN})
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
    target_compile_options(${target} PRIVATE -fno-math-errno)
    if(CMAKE_C_FLAGS MATCHES "-fsanitize=")
        target_compile_definitions(${target} PRIVATE PT_SANITIZED)
    endif()
    target_link_libraries(${target} PRIVATE portaltile_headers)
endfunction()

function(portaltile_kernel_objects target isa)
    set(base 4 sse2.h)
    set(neon 4 neon.h)
    set(avx2 8 avx2.h -mavx2 -mfma -mlzcnt -mbmi -mbmi2 -mpopcnt)
    set(avx512 16 avx512.h -mavx512bw -mavx512dq -mavx512vl -mlzcnt -mbmi -mbmi2 -mpopcnt)
    set(flags ${${isa}})
    list(POP_FRONT flags lanes header)
    portaltile_objects(${target} ${ARGN})
    # Aligned functions keep code placement from favouring a variant.
    target_compile_options(${target} PRIVATE ${flags} -falign-functions=64)
    target_compile_definitions(${target} PRIVATE PT_ISA_NAME=${isa} PT_LANES=${lanes}
                               "PT_SIMD_HEADER=\"engine/simd/${header}\"")
endfunction()

# Registers a variant in the current directory's list. Further arguments are compile definitions.
function(portaltile_variant name source draws summary)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${CMAKE_CURRENT_LIST_DIR})
    string(MAKE_C_IDENTIFIER ${name} identifier)
    portaltile_isas(isas)
    set(can_clipped false)
    set(can_whole false)
    foreach(draw IN LISTS draws)
        set(can_${draw} true)
        string(COMPARE EQUAL ${draw} whole whole)
        foreach(isa IN LISTS isas)
            foreach(counting 0 1)
                set(build pt_traverse_${identifier}_${isa}_${draw}_${counting})
                portaltile_kernel_objects(${build} ${isa} ${source})
                target_compile_definitions(${build} PRIVATE PT_TRAVERSAL=${build} PT_WHOLE=${whole}
                                           PT_COUNTING=${counting} ${ARGN})
                list(APPEND PORTALTILE_VARIANT_BUILDS ${build})
                string(APPEND builds "      [PT_FOR_${isa}][${whole}][${counting}] = &${build},\n")
            endforeach()
        endforeach()
    endforeach()
    string(REPLACE ";" "\\073" summary "${summary}")
    string(REPLACE "\"" "\\\"" summary "${summary}")
    string(APPEND PORTALTILE_VARIANT_ROWS
           "    {{\"${name}\", \"${summary}\", ${can_clipped}, ${can_whole}}, {\n${builds}    }},\n")
    set(PORTALTILE_VARIANT_BUILDS ${PORTALTILE_VARIANT_BUILDS} PARENT_SCOPE)
    set(PORTALTILE_VARIANT_ROWS "${PORTALTILE_VARIANT_ROWS}" PARENT_SCOPE)
endfunction()

# portaltile_library(NAME STATIC|SHARED): the engine, with its own variants and those that the
# current directory has registered.
function(portaltile_library name type)
    find_package(Threads REQUIRED) # Its target is visible only below the directory that asks.
    get_property(parts GLOBAL PROPERTY PORTALTILE_PARTS)
    get_property(builds GLOBAL PROPERTY PORTALTILE_VARIANT_BUILDS)
    get_property(rows GLOBAL PROPERTY PORTALTILE_VARIANT_ROWS)
    list(APPEND builds ${PORTALTILE_VARIANT_BUILDS})
    string(APPEND rows "${PORTALTILE_VARIANT_ROWS}")
    list(JOIN builds ",\n    " declarations)
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/tile/table.c.in ${name}_variants.c @ONLY)
    list(APPEND parts ${builds})
    list(TRANSFORM parts REPLACE "(.+)" "$<TARGET_OBJECTS:\\1>")
    add_library(${name} ${type} ${CMAKE_CURRENT_BINARY_DIR}/${name}_variants.c ${parts})
    set_target_properties(${name} PROPERTIES C_VISIBILITY_PRESET hidden)
    target_link_libraries(${name} PUBLIC portaltile_headers
                          PRIVATE PkgConfig::HWLOC Threads::Threads m)
endfunction()
