# Checks that adding Cairn as a subproject changes none of the outer project's settings.

# Cairn's own names, and the records that CMake keeps when it fetches, and when it finds CUDA or threads.
set(allowed "^(CAIRN_|cairn_|FETCHCONTENT_|GIT_|CMAKE_CUDA_|CUDA|CMAKE_HAVE_|FIND_PACKAGE_MESSAGE_)")

function(list_settings result)
    get_cmake_property(names CACHE_VARIABLES)
    list(FILTER names EXCLUDE REGEX "${allowed}")
    list(APPEND names CMAKE_CXX_STANDARD CMAKE_POSITION_INDEPENDENT_CODE CMAKE_CUDA_ARCHITECTURES)
    foreach(name IN LISTS names)
        list(APPEND settings "${name}=${${name}}")
    endforeach()
    set(${result} "${settings}" PARENT_SCOPE)
endfunction()

macro(remember_settings)
    list_settings(settings_before)
endmacro()

function(require_no_leaks)
    list_settings(leaks)
    list(REMOVE_ITEM leaks ${settings_before})
    if(leaks)
        message(FATAL_ERROR "Cairn changed these settings: ${leaks}")
    endif()

    get_directory_property(folders DIRECTORY ${cairn_SOURCE_DIR} SUBDIRECTORIES)
    list(FILTER folders INCLUDE REGEX "/(tests|demos|tools|io)$")
    if(folders)
        message(FATAL_ERROR "Cairn builds more than its libraries: ${folders}")
    endif()
endfunction()
