//! Whole projects, built through `devicertl cc` and through an installed prefix.

use libtest_mimic::Trial;

use crate::support::{Folder, trials};

pub fn trials() -> Vec<Trial> {
    trials![
        sources_and_a_static_library_for_both_vendors,
        fortran_in_separate_steps,
        kernels_in_a_shared_library,
        stock_compilers_with_a_config_file,
        cmake_package,
        two_mpi_ranks,
        wrappers_honour_a_builds_own_flags,
        commas_work_or_are_named,
        llvm_in_another_prefix,
    ]
}

const RUN_ON_BOTH: &str = "devicertl run --emulate --arch sm_90 program
    devicertl run --emulate --arch gfx90a program";
const BOTH_SUMS: &str = "sum 338350\nsum 338350\n";

fn project() -> Folder {
    Folder::with(&[
        "project/CMakeLists.txt",
        "project/main.cpp",
        "project/main.f90",
        "project/square.c",
        "project/squares.f90",
        "project/sum.c",
    ])
}

/// With -g when compiling but not when linking, as makefiles have it.
fn sources_and_a_static_library_for_both_vendors() {
    let build = "devicertl cc -Wall -Werror -g --arch sm_90,gfx90a -c square.c sum.c
        ar rc libsquares.a square.o sum.o
        devicertl c++ -O2 -c main.cpp --offload-arch=sm_90 --offload-arch=gfx90a
        devicertl c++ -Werror main.o -L. -lsquares -o program --arch sm_90 --arch gfx90a";
    let ran = project().shell(&format!("{build}\n{RUN_ON_BOTH}"));
    ran.prints(BOTH_SUMS);
}

fn fortran_in_separate_steps() {
    let build = "export FC='devicertl fc --arch sm_90,gfx90a'
        $FC -g -O2 -c squares.f90
        ar rc libsquares.a squares.o
        $FC -O2 main.f90 libsquares.a -o program";
    let ran = project().shell(&format!("{build}\n{RUN_ON_BOTH}"));
    ran.prints(BOTH_SUMS);
}

fn kernels_in_a_shared_library() {
    let line = "devicertl cc -O2 --arch gfx90a -shared -fPIC square.c sum.c -o libsquares.so
        c++ main.cpp -L. -lsquares '-Wl,-rpath,$ORIGIN' -o program
        devicertl run --emulate program";
    project().shell(line).prints("sum 338350\n");
}

fn stock_compilers_with_a_config_file() {
    let folder = project();
    let build = "devicertl install first >&2 && mv first 'a prefix'
        configs=\"$PWD/a prefix/share/devicertl\"
        clang-22 --config=\"$configs/clang.cfg\" -O2 --offload-arch=sm_90,gfx90a \
            square.c sum.c main.cpp -o program";
    let ran = folder.shell(&format!("{build}\n{RUN_ON_BOTH}"));
    ran.prints(BOTH_SUMS);

    let cuda = host_harness::tools_folder().unwrap().join("cuda/bin");
    let cuda = shlex::try_quote(cuda.to_str().unwrap()).unwrap();
    let fortran = format!(
        "PATH={cuda}:$PATH flang-22 --config='a prefix/share/devicertl/flang.cfg' -O2 \
            --offload-arch=sm_90,gfx90a squares.f90 main.f90 -o program
        devicertl run --emulate --arch gfx90a program"
    );
    folder.shell(&fortran).prints("sum 338350\n");

    let older = "clang-22 --config='a prefix/share/devicertl/clang.cfg' -c square.c \
        -U__clang_major__ -D__clang_major__=19";
    let ran = folder.shell(older);
    ran.fails_with(&["is LLVM 19, but devicertl needs LLVM 22"]);
}

fn cmake_package() {
    let folder = project();
    let configure = "cmake -DCMAKE_PREFIX_PATH=\"$PWD/prefix\" -S .";
    let build = format!(
        "{{ devicertl install prefix
        CC=clang-22 CXX=clang++-22 {configure} -B build -DCMAKE_BUILD_TYPE=Release \
            '-DDEVICERTL_ARCHITECTURES=sm_90;gfx90a'
        cmake --build build; }} >&2
        cd build
        {RUN_ON_BOTH}"
    );
    folder.shell(&build).prints(BOTH_SUMS);
    if host_harness::Gpu::all().is_empty() {
        let ran = folder.shell(&format!("CC=clang-22 CXX=clang++-22 {configure} -B native"));
        ran.fails_with(&["no GPU", "-DDEVICERTL_ARCHITECTURES="]);
    }
    let ran = folder.shell(&format!("CC=gcc CXX=g++ {configure} -B with-gcc"));
    ran.fails_with(&["the C compiler is GNU", "needs LLVM 22"]);
}

fn two_mpi_ranks() {
    let folder = Folder::with(&["project/ranks.c", "project/square.c"]);
    let line = "devicertl install prefix >&2
        MPICH_CC=prefix/bin/devicertl-cc mpicc.mpich -O2 --arch gfx90a ranks.c square.c -o program
        mpiexec.mpich -launcher fork -hosts localhost -n 2 devicertl run --devices 2 program";
    let ran = folder.shell(line);
    ran.prints("2 ranks on devices 0 and 1: sum 338350\n");
}

fn wrappers_honour_a_builds_own_flags() {
    let directory = Folder::with(&[
        "own-flags/CMakeLists.txt",
        "own-flags/Makefile",
        "whereabouts.c",
        "project/main.f90",
        "project/squares.f90",
    ]);
    // CMake splits its flags at the spaces of `directory`.
    let response_file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(
        &response_file,
        "-fopenmp-targets=nvptx64 -foffload-lto=thin\r\n-Xopenmp-target -march=sm_80\r\n",
    )
    .unwrap();
    let line = "{ devicertl install first && mv first prefix
        cmake -B build -DCMAKE_C_COMPILER=\"$PWD/prefix/bin/devicertl-cc\" -DCMAKE_C_FLAGS=@$response_file
        cmake --build build
        make FC=prefix/bin/devicertl-fc; } >&2
        devicertl run --emulate program
        devicertl run --emulate build/program 7 --ignored";
    let run = directory
        .shell(&format!(
            "response_file={}\n{line}",
            response_file.path().display()
        ))
        .fails_with(&["on the emulator (gfx90a)", "on the emulator (sm_80)"]);
    assert_eq!(
        (&*run.stdout, run.status.unwrap().code()),
        ("sum 338350\ndevice 0 of 1: nvptx\n", Some(7))
    );
    directory
        .shell("DEVICERTL_ARCHITECTURES=sm_90 devicertl cc -fopenmp-targets=amdgcn whereabouts.c")
        .fails_with(&["no architecture is named for amdgcn"]);
}

fn commas_work_or_are_named() {
    let directory = Folder::with(&["saxpy.c"]);
    let line = "mkdir a,b && cp saxpy.c a,b && TMPDIR=$PWD/a,b devicertl run a,b/saxpy.c";
    directory.shell(line).prints("ok\n");
    directory
        .shell("mv saxpy.c x,y.c && devicertl cc x,y.c")
        .fails_with(&["x,y.c, since its name has a comma"]);
}

/// As on a distribution that keeps its libraries in `lib64`.
fn llvm_in_another_prefix() {
    let directory = Folder::with(&["saxpy.c"]);
    let llvm = host_harness::Toolchain::locate()
        .unwrap()
        .llvm_program("..")
        .unwrap();
    std::fs::create_dir(directory.path("llvm")).unwrap();
    std::os::unix::fs::symlink(llvm.join("bin"), directory.path("llvm/bin")).unwrap();
    directory
        .shell("DEVICERTL_LLVM=llvm devicertl doctor >&2")
        .fails_with(&["libomptarget.so is missing; install it from LLVM 22"]);
    std::os::unix::fs::symlink(llvm.join("lib"), directory.path("llvm/lib64")).unwrap();
    directory
        .shell("export DEVICERTL_LLVM=llvm; devicertl doctor >&2; devicertl run saxpy.c")
        .prints("ok\n");
}
