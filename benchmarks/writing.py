"""From question to program: vpl against transformers' `generate`, with the same model and the same prompt.

    python benchmarks/writing.py

vpl's time includes classifying, retrieving and checking. The library spares no call, and no reply is cached.
"""

import tempfile
import time
from pathlib import Path
from statistics import fmean

import torch
import transformers

import vpl
from vpl import specs
from vpl.runtime.cache import ResultCache
from vpl.runtime.models import hub
from vpl.runtime.models.causal import LocalLLM
from vpl.runtime.models.device import CPU

MODEL = specs.lineups().default["write"]
QUESTIONS = [
    "What shade is the awning?",
    "How many gulls sit left of the mast?",
    "Is the cobbler's apron torn or whole?",
    "Are there fewer than 4 buoys?",
    "Is the rope wet or dry?",
    "What is tied to the pier?",
]


def session(folder):
    return vpl.Session(llm=LocalLLM(MODEL, CPU, ResultCache(folder)), method=vpl.Method(reuse=False), library=False)


def timed(work, questions):
    started = time.perf_counter()
    results = list(map(work, questions))
    return results, (time.perf_counter() - started) / len(questions)


def main():
    with tempfile.TemporaryDirectory() as folder:
        warm = session(Path(folder))
        drafts, first, later = [warm.write("Is it foggy out there?")], [], []
        for question in QUESTIONS:
            [draft], seconds = timed(warm.write, [question])
            (later if any(one.type == draft.type for one in drafts) else first).append(seconds)
            drafts.append(draft)
        fresh = timed(lambda question: session(Path(folder)).write(question), ["What shade is the hull?"])[1]
        del warm
    checkpoint, started = hub.download(MODEL), time.perf_counter()
    tokenizer = transformers.AutoTokenizer.from_pretrained(checkpoint)
    model = transformers.AutoModelForCausalLM.from_pretrained(checkpoint, dtype=torch.float32)
    loading = time.perf_counter() - started

    def generate(draft):
        turns = [message.to_json() for message in draft.prompt]
        inputs = tokenizer.apply_chat_template(turns, add_generation_prompt=True, return_tensors="pt", return_dict=True)
        return model.generate(**inputs, do_sample=False, max_new_tokens=60)

    plain = timed(generate, drafts[-2:])[1]
    print(f"transformers, loaded: {plain:.1f} s a question; loading it took {loading:.1f} s")
    for name, seconds in (
        ("first question of a type, ever", fmean(first)),
        ("later ones", fmean(later)),
        ("new session, loading included", fresh),
    ):
        print(f"vpl, {name}: {seconds:.1f} s, {plain / seconds:.1f}x")


if __name__ == "__main__":
    main()
