"""The recipe for Spack 1.0 and later. docs/administrators.md has the commands."""

import os

from spack.package import depends_on, license, requires, variant, version
from spack_repo.builtin.build_systems.autotools import AutotoolsPackage


class Topoaware(AutotoolsPackage):
    """Topology-aware placement of MPI ranks for Slurm."""

    # The release's tarball, in the folder where Spack is run. It holds this
    # file, which therefore cannot hold its checksum.
    url = f"file://{os.getcwd()}/topoaware-0.1.0.tar.gz"
    manual_download = True

    license("GPL-2.0-or-later")

    version("0.1.0")

    variant("slurm", default=True, description="Build the Slurm plugin")
    variant("mpi", default=True, description="Build the recorder and the MPI tools")
    variant("scotch", default=True, description="Link Scotch, which is under CeCILL-C")

    # Spack lacks scdoc, so there are man pages only where the system has it.
    depends_on("c", type="build")
    depends_on("pkgconfig", type="build")
    depends_on("check", type="test")
    depends_on("hwloc@2:")
    depends_on("jansson@2.11:")
    depends_on("libseccomp@2.4:")
    depends_on("libyaml")
    depends_on("nettle@:3")
    depends_on("zlib-api")
    depends_on("mpi@3:", when="+mpi")
    depends_on("scotch@6.0.5:", when="+scotch")
    # The plugin fits only the release of Slurm whose headers built it.
    depends_on("slurm@22-05:", when="+slurm")

    requires("platform=linux")

    def configure_args(self) -> list:
        spec = self.spec
        args = [
            *self.with_or_without("slurm", activation_value="prefix"),
            *self.with_or_without("scotch", activation_value="prefix"),
        ]
        # Every other library is taken for one with MPICH's binary interface.
        wanted = None
        if spec.satisfies("+mpi"):
            wanted = "openmpi" if spec["mpi"].name in ("openmpi", "hpcx-mpi") else "mpich"
        for name in ("openmpi", "mpich"):
            if name == wanted:
                args.append(f"--with-{name}={spec['mpi'].mpicc}")
            else:
                args.append(f"--without-{name}")
        return args
