"""Plays job.json through the VST3 into WAV files, all in the current folder."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pedalboard
from numpy.typing import NDArray
from pedalboard import ExternalPlugin
from pedalboard.io import AudioFile

JOB = json.loads(Path("job.json").read_text())
BLOCK_FRAMES = 256
INSTANCES = 50

# Otherwise pedalboard spends minutes probing the text of every parameter.
pedalboard._pedalboard.PARAMETER_NAME_REGEXES_TO_IGNORE.add(re.compile(".*"))


def load(name: str = "Batterhead") -> ExternalPlugin:
    # Without the timeout, pedalboard waits ten seconds for middle C to sound, and no pad has it.
    return pedalboard.load_plugin(JOB["bundle"], plugin_name=name, initialization_timeout=0)


def seconds(frames: int) -> float:
    """A time that pedalboard, which rounds down, turns into exactly these frames."""
    return (frames + 0.25) / JOB["rate"]


def play(plugin: ExternalPlugin, start: int, end: int) -> NDArray[np.float32]:
    score = [
        (bytes(message), seconds(frame - start))
        for frame, message in JOB["score"]
        if start <= frame < end
    ]
    return plugin(score, seconds(end - start), JOB["rate"], 2, BLOCK_FRAMES, reset=False)


def write(name: str, *parts: NDArray[np.float32]) -> None:
    with AudioFile(name, "w", JOB["rate"], num_channels=2, bit_depth=32) as file:
        for part in parts:
            file.write(part)


def notes() -> None:
    write("notes.wav", play(load(), 0, JOB["frames"]))


def multi() -> None:
    """pedalboard switches off all but the main output, which then has every pad."""
    write("multi.wav", play(load("Batterhead Multi"), 0, JOB["frames"]))


def rates() -> None:
    plugin = load()
    for rate in [768_000, 768_000, 1_000]:
        sound = plugin([(bytes([0x99, 36, 127]), 0.0)], 0.1, rate, 2, BLOCK_FRAMES, reset=False)
        assert not sound.any(), f"it is not silent at {rate} Hz"
    write("rates.wav", play(plugin, 0, JOB["frames"]))


def state() -> None:
    saved, reopened = load(), load()
    saved.load_preset("kit.vstpreset")
    reopened.raw_state = saved.raw_state
    write("state.wav", play(reopened, 0, JOB["frames"]))


def automation() -> None:
    plugin = load()
    before = play(plugin, 0, JOB["move_frame"])
    for name, position in JOB["moves"]:
        plugin._get_parameter(name).raw_value = position
    write("automation.wav", before, play(plugin, JOB["move_frame"], JOB["frames"]))


def come_and_go() -> None:
    """Destroys each instance right after an audio thread has moved all of its parameters."""
    with ThreadPoolExecutor(1) as audio_thread:
        for index in range(INSTANCES):
            plugin = load()
            play(plugin, 0, BLOCK_FRAMES)
            for parameter in plugin._parameters:
                if parameter.name.startswith("Pad "):
                    parameter.raw_value = 0.5 + 0.4 * (index + 1) / INSTANCES
            sound = audio_thread.submit(play, plugin, 0, BLOCK_FRAMES).result()
            del parameter, plugin
            assert np.isfinite(sound).all() and sound.any(), f"instance {index} did not play"


notes()
multi()
rates()
state()
automation()
come_and_go()
