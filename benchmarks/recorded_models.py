"""Records a training step of four small models, and prints the share of their calls that a run judges.

python -P benchmarks/recorded_models.py --target torch --budget 1m

It needs `transformers`, which without -P takes this folder's `kernels` for its own. The weights are
random, and nothing is downloaded.
"""

import argparse
import json
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path
from tempfile import mkdtemp

import torch
import transformers

import fuzzops

WORDS = 256
SIZES = {"vocab_size": WORDS, "hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 4}


def llama():
    config = transformers.LlamaConfig(intermediate_size=176, num_key_value_heads=2, **SIZES)
    model, ids = transformers.LlamaForCausalLM(config), torch.randint(WORDS, (2, 24))
    return model, lambda: model(ids, labels=ids).loss, torch.optim.AdamW(model.parameters())


def bert():
    model = transformers.BertForMaskedLM(transformers.BertConfig(intermediate_size=128, **SIZES))
    ids, mask = torch.randint(WORDS, (2, 24)), (torch.arange(24) < torch.tensor([[24], [17]])).long()
    optimizer = torch.optim.AdamW(model.parameters(), foreach=True)
    return model, lambda: model(ids, attention_mask=mask, labels=ids).loss, optimizer


def resnet():
    config = transformers.ResNetConfig(embedding_size=8, hidden_sizes=[16, 32], depths=[1, 2], num_labels=10)
    model = transformers.ResNetForImageClassification(config)
    images, labels = torch.randn(4, 3, 32, 32), torch.randint(10, (4,))
    optimizer = torch.optim.SGD(model.parameters(), 0.1, momentum=0.9, weight_decay=1e-4)
    return model, lambda: model(images, labels=labels).loss, optimizer


class Recurrent(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding, self.head = torch.nn.Embedding(WORDS, 16), torch.nn.Linear(32, WORDS)
        self.layers = torch.nn.LSTM(16, 32, 2, batch_first=True, dropout=0.1)

    def forward(self, ids):
        logits = self.head(self.layers(self.embedding(ids))[0])
        return torch.nn.functional.cross_entropy(logits.flatten(0, 1), ids.flatten())


def lstm():
    model, ids = Recurrent(), torch.randint(WORDS, (4, 12))
    return model, lambda: model(ids), torch.optim.Adam(model.parameters(), fused=True)


MODELS = {make.__name__: make for make in (llama, bert, resnet, lstm)}


def weights_after_a_step(make, context):
    torch.manual_seed(0)
    model, loss, optimizer = make()
    with context:
        loss().backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
    return model.state_dict().values()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=MODELS)
    parser.add_argument("--target", default="torch")
    parser.add_argument("--budget", default="1m")
    parser.add_argument("--out", type=Path, help="The folder for the recordings, reports and corpora.")
    options = parser.parse_args()
    out = options.out or Path(mkdtemp())
    out.mkdir(exist_ok=True)
    print(f"model, results unchanged, judged of distinct, failing as recorded, groups (see {out})")
    for name in options.models:
        calls, report = out / f"{name}.jsonl", out / f"{name}.json"
        steps = [weights_after_a_step(MODELS[name], how) for how in (nullcontext(), fuzzops.record(calls))]
        run = ["run", "--workload", calls, "--target", options.target, "--budget", options.budget]
        files = ["--seed", "1", "--corpus", out / name, "--json", report]
        subprocess.run([sys.executable, "-m", "fuzzops", *run, *files], capture_output=True, check=False)
        found = json.loads(report.read_text())
        (share,) = found["recorded"]
        failing = sum(call["targets"][options.target]["status"] == "failed" for call in found["workload"])
        judged = f"{share['judged']} of {share['distinct']} ({share['judged'] / share['distinct']:.1%})"
        print(
            name, all(map(torch.equal, *steps)), judged, failing, len(found["groups"]), sep=", ", flush=True
        )


if __name__ == "__main__":
    main()
