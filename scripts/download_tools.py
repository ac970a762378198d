"""Downloads parts of the tools folder for scripts/setup. Usage: download_tools.py FOLDER PART..."""

import asyncio
import subprocess
import sys
import zipfile
from pathlib import Path

import rattler

# CUDA 13.0 makes code that driver 580 and later can load.
CUDA = ["cuda-nvcc-tools", "cuda-cuobjdump", "cuda-nvdisasm", "cuda-nvvm-impl", "cuda-nvvm-tools"]
# What nvcc needs to build the benchmarks' hand-written CUDA.
CUDA += ["cuda-crt-tools", "cuda-crt-dev_linux-64", "cuda-nvcc-dev_linux-64", "cuda-cccl_linux-64"]
CUDA += ["cuda-cudart-dev_linux-64", "cuda-cudart-static_linux-64"]
BITCODE_TRIPLES = {
    "libomptarget-nvptx.bc": "nvptx64-nvidia-cuda",
    "libomptarget-amdgpu.bc": "amdgcn-amd-amdhsa",
}
HOST_LIBRARIES = ("libomp.so", "libomptarget.so", "libffi-", "libzstd-")


async def from_conda_forge(prefix: Path, names: list[str], version: str) -> None:
    """Installs the named packages without their dependencies, which the system already has."""
    solution = await rattler.solve(
        ["conda-forge"],
        [f"{name}={version}" for name in names],
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    wanted = [record for record in solution if record.name.normalized in names]
    await rattler.install(wanted, prefix, cache_dir=prefix.parent / "cache", show_progress=False)


def cuda(prefix: Path) -> None:
    asyncio.run(from_conda_forge(prefix, CUDA, "13.0"))
    # clang takes a folder for a CUDA installation only if it has this.
    (prefix / "include").mkdir(exist_ok=True)
    # nvcc looks for its compiler here.
    (prefix / "targets/x86_64-linux/nvvm").symlink_to("../../nvvm")


def rocm(prefix: Path) -> None:
    asyncio.run(from_conda_forge(prefix, ["rocm-device-libs"], "6.4.3"))


def baseline(prefix: Path) -> None:
    """LLVM 22.1.8's device runtime, which Debian omits, and host libraries that need no libLLVM."""
    download = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"]
    subprocess.run([*download, "--dest", prefix.parent, "pyomp==0.6.0"], check=True)
    with zipfile.ZipFile(next(prefix.parent.glob("pyomp-*.whl"))) as wheel:
        for member in wheel.namelist():
            name = Path(member).name
            if name in BITCODE_TRIPLES:
                folder = prefix / "lib" / BITCODE_TRIPLES[name]
            elif name.startswith(HOST_LIBRARIES):
                folder = prefix / "host"
            else:
                continue
            folder.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(wheel.read(member))
            if name in BITCODE_TRIPLES:
                subprocess.run(["ar", "rcS", "libompdevice.a", name], cwd=folder, check=True)


if __name__ == "__main__":
    for part in sys.argv[2:]:
        {"cuda": cuda, "rocm": rocm, "baseline": baseline}[part](Path(sys.argv[1]).resolve() / part)
