"""Threads, forks, signals and memory."""

import multiprocessing
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import isofront


def work(maze):
    return isofront.field((0, 0), shape=(700, 700)).distance.sum(), isofront.maze(maze).length


def test_threads_get_the_same_answers(root):
    with ThreadPoolExecutor(3) as pool:
        assert len(set(pool.map(work, [root / "assets/circle.png"] * 3))) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_worker_can_call_it_after_its_parent_has(root):
    expected = work(root / "assets/circle.png")
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(work, [root / "assets/circle.png"]).get(120) == expected


def test_another_thread_runs_during_a_march_and_its_signal_stops_it():
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    walls = np.zeros((400, 400, 400), bool)
    threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
    finished = []
    with pytest.raises(KeyboardInterrupt):
        finished.append(isofront.field((0, 0, 0), walls, method="heap"))
    assert not finished


@pytest.mark.skipif(sys.platform != "linux", reason="it reads the peak from /proc")
@pytest.mark.parametrize("order", "CF")
def test_a_volume_takes_at_most_twelve_bytes_a_voxel(order):
    script = f"""
import re, numpy as np
from isofront import skfmm
peak = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024
phi, speed = np.ones((200, 200, 200), order="{order}"), np.ones((200, 200, 200), order="{order}")
phi[50:150, 50:150, 50:150], speed[:90] = -1, 2
before = peak()
skfmm.travel_time(phi, speed)
print((peak() - before) / phi.size)
"""
    assert 7 < float(subprocess.check_output([sys.executable, "-c", script])) <= 12
