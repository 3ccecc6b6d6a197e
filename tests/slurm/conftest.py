"""A real one-node Slurm cluster on loopback, run from a private folder."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SHARDVEC_BUILD", ROOT / "build")).resolve()
PATH = f"{BUILD}:{os.environ['PATH']}:/usr/sbin"

CONFIG = """\
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=root
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/affinity
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
ReturnToService=2
MaxArraySize=3
NodeName={host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=16384
PartitionName=main Nodes=ALL Default=YES State=UP
"""


def free_ports(count):
    with contextlib.ExitStack() as stack:
        servers = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [server.getsockname()[1] for server in servers]


class Cluster:
    scripts = ROOT / "slurm"
    has_mpi = (BUILD / "shardvec-mpi").exists()

    def __init__(self, folder):
        self.folder = folder
        # Nothing of a surrounding job or site may point these commands at another cluster.
        own = {name: value for name, value in os.environ.items() if not name.startswith(("SLURM", "SBATCH", "SRUN"))}
        own.pop("SHARDVEC", None)
        loopback = {"OMPI_MCA_btl": "self,vader", "OMPI_MCA_pml": "ob1"}
        self.environment = {**own, **loopback, "PATH": PATH, "SLURM_CONF": str(folder / "slurm.conf")}

    def __call__(self, *command, status=0, **variables):
        done = subprocess.run(
            list(map(str, command)), env=self.environment | variables, capture_output=True, text=True, timeout=60
        )
        assert status in (None, done.returncode), done.stderr
        return done.stdout.strip()

    @contextlib.contextmanager
    def daemon(self, *command):
        with open(self.folder / f"{command[0]}.log", "w") as log:
            process = subprocess.Popen(command, env=self.environment, stdout=log, stderr=log)
        try:
            yield
        finally:
            process.terminate()
            process.wait(timeout=60)

    def wait_until(self, condition, seconds=120):
        deadline = time.monotonic() + seconds
        while not condition():
            if time.monotonic() > deadline:
                pytest.fail(f"still waiting after {seconds} s\n{self.logs()}")
            time.sleep(0.1)

    def logs(self):
        files = [*self.folder.glob("*.log"), *Path().rglob("*.log"), *Path().rglob("slurm-*.out")]
        return "\n".join(f"--- {file}\n{file.read_text()[-2000:]}" for file in files)

    def submit(self, *arguments, **variables):
        return self("sbatch", "--parsable", *arguments, **variables)

    def states(self, job):
        return set(self("squeue", "--noheader", "--states=all", "--format=%T", "--jobs", job).split())

    def expect(self, job, state="COMPLETED"):
        self.wait_until(lambda: not self.states(job) & {"PENDING", "RUNNING", "COMPLETING"})
        assert self.states(job) == {state}, self.logs()

    def pausing_after(self, file):
        """Variables with which the first job to write that file then waits for `signal_paused`."""
        return {"LD_PRELOAD": str(BUILD / "tests/libinterruptions.so"), "STOP_AFTER": file}

    def signal_paused(self, *scancel_arguments):
        self.wait_until(Path("stopped.pid").is_symlink)
        process = int(os.readlink("stopped.pid"))
        status = Path(f"/proc/{process}/status")
        self.wait_until(lambda: "(stopped)" in status.read_text())
        self("scancel", "--signal=USR1", *scancel_arguments)
        self.wait_until(lambda: int(status.read_text().split("ShdPnd:")[1].split()[0], 16))
        os.kill(process, signal.SIGCONT)

    def release_requeued(self, job):
        """A requeued job is held back for two minutes, until its old credentials have expired."""
        self.wait_until(lambda: not self.states(job) & {"RUNNING", "COMPLETING"})
        assert self.states(job) == {"PENDING"}, self.logs()
        time.sleep(2)  # a credential of the very second of the requeue is refused as revoked
        self("scontrol", "update", f"job={job}", "StartTime=now")

    def drain(self):
        self("scancel", "--partition=main")
        self.wait_until(lambda: not self("squeue", "--noheader"))


def reason_to_skip():
    for program in ("munged", "slurmctld", "slurmd", "sbatch"):
        if not shutil.which(program, path=PATH):
            return f"{program} is not installed"
    if len(os.sched_getaffinity(0)) < 2:
        return "the test cluster needs two CPUs"
    return None if os.geteuid() == 0 else "only root can start Slurm"


@pytest.fixture(scope="session")
def running_cluster():
    if reason := reason_to_skip():
        pytest.skip(reason)
    with contextlib.ExitStack() as stack:
        # Socket names are short, so the folder is not under pytest's.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="slurm", dir="/tmp")))
        folder.chmod(0o755)
        host = socket.gethostname().split(".")[0]
        (folder / "slurm.conf").write_text(CONFIG.format(host=host, folder=folder, ports=free_ports(2)))
        (folder / "munge.key").touch(0o600)
        (folder / "munge.key").write_bytes(os.urandom(128))
        for name in ("state", "spool"):
            (folder / name).mkdir()

        cluster = Cluster(folder)
        files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed")]
        stack.enter_context(cluster.daemon("munged", "--foreground", f"--socket={folder}/munge.socket", *files))
        cluster.wait_until((folder / "munge.socket").exists, 30)
        stack.enter_context(cluster.daemon("slurmctld", "-D"))
        stack.enter_context(cluster.daemon("slurmd", "-D"))
        cluster.wait_until(lambda: cluster("sinfo", "--noheader", "--format=%T", status=None) == "idle", 60)
        yield cluster


@pytest.fixture
def slurm(running_cluster, tmp_path, monkeypatch):
    folder = tmp_path / "a user's folder"
    folder.mkdir()
    monkeypatch.chdir(folder)
    yield running_cluster
    running_cluster.drain()
