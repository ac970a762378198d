# Defines devicertl::devicertl. A target that links it is built for OpenMP offload to each GPU in
# DEVICERTL_ARCHITECTURES, with devicertl as its device runtime.

set(DEVICERTL_ARCHITECTURES native CACHE STRING "GPUs to build for, such as sm_90;gfx90a")

foreach(_devicertl_language C CXX Fortran)
  set(_devicertl_id "${CMAKE_${_devicertl_language}_COMPILER_ID}")
  set(_devicertl_version "${CMAKE_${_devicertl_language}_COMPILER_VERSION}")
  if(CMAKE_${_devicertl_language}_COMPILER_LOADED
      AND NOT "${_devicertl_id} ${_devicertl_version}" MATCHES "^(Clang|LLVMFlang) 22\\.")
    set(devicertl_FOUND FALSE)
    set(devicertl_NOT_FOUND_MESSAGE
      "the ${_devicertl_language} compiler is ${_devicertl_id} ${_devicertl_version}, but devicertl needs LLVM 22")
    return()
  endif()
  if(CMAKE_${_devicertl_language}_COMPILER_LOADED AND "native" IN_LIST DEVICERTL_ARCHITECTURES)
    execute_process(COMMAND "${CMAKE_${_devicertl_language}_COMPILER}" -print-prog-name=offload-arch
      OUTPUT_VARIABLE _devicertl_detector OUTPUT_STRIP_TRAILING_WHITESPACE)
    execute_process(COMMAND "${_devicertl_detector}" OUTPUT_VARIABLE _devicertl_gpus ERROR_QUIET)
    if(NOT _devicertl_gpus)
      set(devicertl_FOUND FALSE)
      set(devicertl_NOT_FOUND_MESSAGE
        "this machine has no GPU, so name the architectures: -DDEVICERTL_ARCHITECTURES=sm_90")
      return()
    endif()
  endif()
endforeach()

if(NOT TARGET devicertl::devicertl)
  get_filename_component(_devicertl_configs "${CMAKE_CURRENT_LIST_DIR}/../../../share/devicertl" ABSOLUTE)
  list(TRANSFORM DEVICERTL_ARCHITECTURES PREPEND "--offload-arch=" OUTPUT_VARIABLE _devicertl_architectures)
  add_library(devicertl::devicertl INTERFACE IMPORTED)
  target_compile_options(devicertl::devicertl INTERFACE ${_devicertl_architectures}
    "--config=${_devicertl_configs}/$<IF:$<COMPILE_LANGUAGE:Fortran>,flang,clang>.cfg")
  target_link_options(devicertl::devicertl INTERFACE ${_devicertl_architectures}
    "--config=${_devicertl_configs}/$<IF:$<LINK_LANGUAGE:Fortran>,flang,clang>.cfg")
endif()
