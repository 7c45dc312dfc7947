"""The framing of messages."""

import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from lsdsim._pipes import Pipes, message


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send a signal to a thread")
def test_a_message_that_ctrl_c_cuts_short_is_finished_before_the_next() -> None:
    reader, writer = os.pipe()
    pipes = Pipes(os.open(os.devnull, os.O_RDONLY), writer)
    tick = message(b"T", bytes(range(256)) * 10_000)  # more than a pipe holds
    interrupted = threading.Event()
    main = threading.get_ident()

    def receive() -> bytes:
        with open(reader, "rb") as file:
            first = file.read(1)  # the write has begun, and cannot end until more is read
            signal.pthread_kill(main, signal.SIGUSR1)
            interrupted.wait(60)
            return first + file.read()

    handler = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    with ThreadPoolExecutor() as pool:
        received = pool.submit(receive)
        with pytest.raises(KeyboardInterrupt):
            pipes.write(tick)
        interrupted.set()
        pipes.write(message(b"C"))
        pipes.close()
    signal.signal(signal.SIGUSR1, handler)
    whole = received.result() == tick + message(b"C")  # so that pytest does not print megabytes
    assert whole
