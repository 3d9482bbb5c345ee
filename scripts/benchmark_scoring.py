"""Essays scored in a second of one core, and memory over 100,000 of them, for both networks.

GAZELAB_REFERENCE=... python scripts/benchmark_scoring.py [--essays N]
"""

import argparse
import os
import resource
import sys
import time
from pathlib import Path

import torch

from gazelab.scoring.network.settings import NetworkSettings
from gazelab.scoring.network.training import Training
from gazelab.workflows.corpus import load_corpus
from gazelab.workflows.experiment_data import find_files

REQUIRED_PER_S = 1000
ALLOWED_GROWTH_MB = 50


def peak_mb() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--essays", type=int, default=100_000, help="how many the memory test scores")
    count = parser.parse_args().essays
    os.environ["CUDA_VISIBLE_DEVICES"] = ""
    torch.set_num_threads(1)
    corpus = load_corpus(find_files(Path(os.environ["GAZELAB_REFERENCE"])).corpus)
    data = corpus.with_own_dev(seed=0)
    # Speed does not depend on the weights, so the networks are left as they start.
    plain, reading = (Training(data, "3", NetworkSettings(co_attention), 0).model for co_attention in (False, True))
    mixed = [essay.text for essay in corpus.essays[::4]]
    sourced = [essay.text for essay in corpus.essays if corpus.prompts[essay.prompt_id].article][::2]
    speeds = []
    for name, model, texts in (("self-attention, all prompts", plain, mixed), ("co-attention, 3-6", reading, sourced)):
        start = time.process_time()
        model.predict(texts)
        speeds.append(len(texts) / (time.process_time() - start))
        words = sum(len(text.split()) for text in texts) / len(texts)
        print(f"{name}: {speeds[-1]:,.0f} essays a second, of {words:.0f} words on average")

    # Each essay gets a word of its own, so that whatever remembers words is put to the test.
    own = corpus.essays_of("3")
    texts = [f"{own[number % len(own)].text} word{number}" for number in range(count)]
    before_mb, start = peak_mb(), time.process_time()
    plain.predict(texts)
    growth_mb, speed = peak_mb() - before_mb, count / (time.process_time() - start)
    print(f"{count:,} essays of prompt 3: {speed:,.0f} a second; peak memory {before_mb:.0f} MB, +{growth_mb:.0f} MB")
    if min(speeds) < REQUIRED_PER_S or growth_mb > ALLOWED_GROWTH_MB:
        raise SystemExit(f"Needs {REQUIRED_PER_S:,} essays a second, and at most {ALLOWED_GROWTH_MB} MB more memory.")


if __name__ == "__main__":
    main()
