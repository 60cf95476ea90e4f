"""Times a batch of one robot under random controls: its steps alone, and within a loop that PyTorch drives.

The loop sets new controls, observes, and resets the worlds whose episodes have ended.
"""

import argparse
import time

import torch

import cairn

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("model", help="an MJCF model, or a scene file with actuators")
parser.add_argument("--worlds", type=int, default=8192)
parser.add_argument("--steps", type=int, default=1000, help="of an episode, and of the whole run")
parser.add_argument("--frame-skip", type=int, default=4, help="the steps for which a control holds")
options = parser.parse_args()
if min(options.worlds, options.frame_skip) < 1 or options.steps < options.frame_skip:
    parser.error("--worlds and --frame-skip must be at least 1, and --steps at least --frame-skip")

try:
    scene = (cairn.import_mjcf if options.model.endswith(".xml") else cairn.import_file)(options.model).scene
except cairn.BadInputError as error:
    parser.error(str(error))
batch = cairn.Batch()
batch.add_worlds(scene, options.worlds)
first_angles, first_roots = map(torch.from_dlpack, batch.observe("joint_positions", "root_states"))
rounds = options.steps // options.frame_skip
actuators = len(cairn.Actuators(scene).first_controls())
torch.manual_seed(0)
controls = torch.rand(rounds, options.worlds, actuators, device=first_roots.device) * 2 - 1


def seconds_for_run(is_driven: bool) -> float:
    """Either way the worlds move alike, since none is reset before the last step."""
    batch.reset(joint_positions=first_angles, root_states=first_roots)
    age = torch.zeros(options.worlds, device=first_roots.device)
    began = time.perf_counter()
    for control in controls:
        batch.set(controls=control)
        batch.step(scene.time_step, options.frame_skip)
        if not is_driven:
            continue
        arrays = batch.observe("failed", "joint_positions", "joint_speeds", "root_states", "contact_forces")
        failed, *parts = map(torch.from_dlpack, arrays)
        torch.cat([part.flatten(1) for part in parts], 1)
        age += 1
        batch.reset(failed | (age == rounds), joint_positions=first_angles, root_states=first_roots)
    return time.perf_counter() - began


seconds_for_run(is_driven=True)  # for buffers to grow
alone, driven = seconds_for_run(is_driven=False), seconds_for_run(is_driven=True)
print(f"{rounds * options.frame_skip * options.worlds / alone:,.0f} world steps a second")
print(f"observations and resets add {driven / alone - 1:.0%}")
