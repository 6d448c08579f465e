"""A studio in a process of its own, and speaking to it as its page does."""

import json
import subprocess
from contextlib import contextmanager

import httpx
import psutil

from labyrinth.studio.plain import STARTS
from tests.commands import COMMAND, environment


def order(start="sheet", suffix=".pdf", **values):
    return {
        "start": start,
        "kind": STARTS[start]["kind"],
        "preset": STARTS[start].get("preset"),
        "seed": "4c1d9b7e02f6a8355e90c7d1b3a46f28",
        "values": values,
        "suffix": suffix,
    }


def merged(told):
    return {name: value for one in told for name, value in one.items()}


class Running:
    def __init__(self, process):
        self.process, self.address = process, process.stdout.readline().strip()
        self.origin, _, self.token = self.address.partition("/?token=")
        self.port = int(self.origin.rpartition(":")[2])
        self.http = httpx.Client(
            base_url=f"{self.origin}/{self.token}/", timeout=180, trust_env=False
        )

    def lines(self, job, **asked):
        with self.http.stream("POST", f"jobs/{job}", json=asked) as response:
            yield from map(json.loads, response.iter_lines())

    def job(self, job, **asked):
        return merged(self.lines(job, **asked))

    def upload(self, name, content):
        return self.http.post("uploads", params={"name": name}, content=content)

    @property
    def workers(self):
        children = psutil.Process(self.process.pid).children()
        return [child for child in children if "spawn_main" in " ".join(child.cmdline())]

    def stop(self):
        self.http.close()
        self.process.terminate()
        return self.process.wait(30)


@contextmanager
def running(folder, *arguments, port=0, **variables):
    """It works in `folder`, and keeps its temporary folder there."""
    with subprocess.Popen(
        [*COMMAND, "studio", *arguments, "--port", str(port), "--no-browser"],
        cwd=folder,
        env=environment(TMPDIR=str(folder), **variables),
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        studio = Running(process)
        try:
            yield studio
        finally:
            studio.stop()
