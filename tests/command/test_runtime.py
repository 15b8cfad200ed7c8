"""The runtime's scripts, with stand-ins for every command that would download something."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from manual import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The stand-ins are for Linux.")

WORKFLOWS = {path.stem: path.read_text("utf-8") for path in ROOT.glob(".github/workflows/*.yml")}
DOCKER = re.search(r"docker run .*", WORKFLOWS["pages"])[0]
DEBIAN_12 = 'PRETTY_NAME="Debian GNU/Linux 12 (bookworm)"\nVERSION_CODENAME=bookworm\n'
DEBIAN = ["file:/debian/ bookworm main", "file:/security/ bookworm-security main"]
OTHERS = ["file:/vendor/ bookworm main", "file:/debian/ bookworm-backports main"]
# Like apt-get, it fails if its list holds a repository that the named key has not signed.
APT_GET = r"""
[[ $1 == indextargets ]] && exec cat "$HOME/entries"
[[ $* =~ SourceList=([^ ]+) ]] || exit 0
list=${BASH_REMATCH[1]}
if grep -q 'debian-archive-keyring.*vendor' "$list"; then echo NO_PUBKEY >&2; exit 100; fi
[[ $* == *" source "* ]] || exit 0
cp "$list" "$HOME/used"
touch libsdl2_2.26.5-1.dsc libsdl2-ttf_2.20.1-1.dsc freetype_2.12.1-1.dsc harfbuzz_6.0.0-1.dsc
touch python3.11_3.11.2-1.dsc
"""


class Machine:
    """A copy of the scripts in a folder of its own. A build stops at the toolchain's download."""

    def __init__(self, home):
        self.home = home
        shutil.copytree(ROOT / "build/runtime", home / "build/runtime")
        shutil.copy(ROOT / "build/runtime.sh", home / "build")
        (home / "bin").mkdir()
        (home / "calls").touch()
        (home / "os-release").write_text(DEBIAN_12)
        (home / "entries").write_text("\n".join(DEBIAN + OTHERS))
        self.stand_in("uname", "echo Linux x86_64")
        self.stand_in("apt-get", APT_GET)
        self.stand_in("micromamba", "exit 1")
        for name in "npm", "dpkg-source", "chown", "curl":
            self.stand_in(name, "")

    def stand_in(self, name, script):
        path = self.home / "bin" / name
        path.write_text(f'#!/usr/bin/env bash\necho {name} >>"$HOME/calls"\n{script}')
        path.chmod(0o755)

    def run(self, script="runtime.sh"):
        """Returns the finished process, and the names of the stand-ins that it called."""
        environment = {
            "PATH": f"{self.home / 'bin'}:{os.environ['PATH']}",
            "HOME": self.home,
            "TMPDIR": self.home,
            "OS_RELEASE": self.home / "os-release",
        }
        command = ["bash", self.home / "build" / script, self.home / "out"]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        return done, set((self.home / "calls").read_text().split())


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


@pytest.mark.parametrize(
    ("system", "release", "named"),
    [
        ("Linux x86_64", 'PRETTY_NAME="Ubuntu 24.04"\nVERSION_CODENAME=noble\n', "Ubuntu 24.04"),
        ("Linux x86_64", 'PRETTY_NAME="Debian 13"\nVERSION_CODENAME=trixie\n', "Debian 13"),
        ("Linux aarch64", DEBIAN_12, "aarch64"),
        ("Darwin arm64", None, "Darwin arm64"),
        ("Darwin x86_64", None, "Darwin x86_64"),
    ],
)
def test_another_system_is_given_the_docker_command_before_any_download(
    machine, system, release, named
):
    machine.stand_in("uname", f"echo {system}")
    if release:
        (machine.home / "os-release").write_text(release)
    else:
        (machine.home / "os-release").unlink()
    done, called = machine.run()
    assert done.returncode == 1 and called == {"uname"}
    assert "x86-64" in done.stderr and named in done.stderr and DOCKER in done.stderr


def test_a_runtime_that_is_up_to_date_serves_on_any_system(machine):
    machine.stand_in("uname", "echo Linux aarch64")
    record = """mkdir out && cd out && echo 1 >base.so && sha256sum base.so >.checksums
        cat ../build/runtime.sh ../build/runtime/*.{sh,c,py} | sha256sum >.recipe"""
    subprocess.run(["bash", "-ec", record], cwd=machine.home, check=True)
    assert machine.run()[0].returncode == 0
    (machine.home / "out/base.so").write_text("damaged")
    assert machine.run()[0].returncode == 1


def test_sources_come_only_from_debian_s_own_archives(machine):
    done, called = machine.run()
    used = (machine.home / "used").read_text().splitlines()
    assert [line.partition("] ")[2] for line in used] == DEBIAN
    assert "micromamba" in called and "NO_PUBKEY" not in done.stderr


def test_with_no_debian_archive_it_stops_at_once_and_gives_apt_s_reason(machine):
    (machine.home / "entries").write_text(OTHERS[0])
    done, called = machine.run()
    assert "no archive of Debian 12" in done.stderr and "NO_PUBKEY" in done.stderr
    assert done.returncode == 1 and "micromamba" not in called


def test_the_container_does_not_run_a_micromamba_with_another_checksum(machine):
    machine.stand_in(
        "curl", '[[ $* =~ --output\\ ([^ ]+) ]] && echo "exit 1" >"${BASH_REMATCH[1]}"'
    )
    done, called = machine.run("runtime/container.sh")
    assert done.returncode == 1 and "micromamba: FAILED" in done.stdout
    assert called == {"apt-get", "curl"}


def test_pygbag_s_cdn_is_checked_on_a_schedule_and_no_workflow_hides_a_failure():
    assert re.search(r"(?s)schedule:.*python build/web.py --check\n", WORKFLOWS["pygbag-cdn"])
    assert not [name for name, text in WORKFLOWS.items() if "continue-on-error" in text]
