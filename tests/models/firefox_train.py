"""Train the small test model (transformer encoder, SSRU decoder) and save it as Mozilla does.

    python firefox_train.py PAIRS_TSV OUT_DIR [--minutes 24] [--checkpoint FILE]

The TSV holds `English<TAB>German` lines. English sentences whose CRC-32 is a multiple of 100 are held out.
Needs torch, numpy and sentencepiece. Uses one thread; the minutes are the processor's, not the clock's.
"""

import argparse
import collections
import itertools
import random
import time
import zlib
from pathlib import Path

import firefox_export as export
import numpy as np
import sentencepiece as spm
import torch
import torch.nn.functional as F

SHAPE, PIECES = (128, 512, 3, 2), 4000
WIDTH, _, ENCODER_LAYERS, DECODER_LAYERS = SHAPE
ANGLES = torch.arange(256)[:, None] * 1e-4 ** (torch.arange(WIDTH // 2) / (WIDTH // 2 - 1))
POSITIONS = torch.cat([ANGLES.sin(), ANGLES.cos()], 1)


class Model:
    def __init__(self):
        self.weights, self.peaks = {}, None
        for name, size in export.tensor_shapes(SHAPE, PIECES).items():
            start = torch.full(size, float(name.endswith("_scale"))) if size[0] == 1 else 0.04 * torch.randn(size)
            self.weights[name] = start.requires_grad_()

    def watch(self, name, x):
        """While calibrating, note the largest input of each product as decoding would meet it: step by step."""
        if self.peaks is not None:
            whole = name.startswith("encoder") or name.endswith(("_Wk", "_Wv"))
            self.peaks[name] += [x.abs().max().item()] if whole else x.abs().amax((0, 2)).tolist()

    def linear(self, x, prefix, key):
        self.watch(f"{prefix}_W{key}", x)
        product = x @ self.weights[f"{prefix}_W{key}"]
        return product + self.weights[f"{prefix}_b{key}"] if key else product

    def norm(self, x, prefix):
        return F.layer_norm(x, (WIDTH,), self.weights[f"{prefix}_ln_scale"][0], self.weights[f"{prefix}_ln_bias"][0], 1e-6)

    def attend(self, x, memory, mask, prefix):
        q, k, v = (self.linear(y, prefix, key).unflatten(2, (export.HEADS, -1)).transpose(1, 2) for y, key in zip((x, memory, memory), "qkv"))
        attention = (q @ k.mT * q.shape[-1] ** -0.5 + mask).softmax(-1)
        return self.norm(x + self.linear((attention @ v).transpose(1, 2).flatten(2), prefix, "o"), f"{prefix}_Wo"), attention

    def feed_forward(self, x, prefix):
        return self.norm(x + self.linear(self.linear(x, prefix, "1").relu(), prefix, "2"), f"{prefix}_ffn")

    def ssru(self, x, prefix):
        cell, cells = 0, []
        for new, keep in zip(self.linear(x, prefix, "").unbind(1), self.linear(x, prefix, "f").sigmoid().unbind(1)):
            cell = new + keep * (cell - new)
            cells.append(cell)
        return self.norm(x + torch.stack(cells, 1).relu(), f"{prefix}_ffn")

    def __call__(self, source, target):
        """Logits for each target position, and the first head of the last cross-attention. Padding is -1."""
        table, mask = self.weights["Wemb"], (source < 0)[:, None, None] * -1e9
        memory = F.embedding(source.clamp(min=0), table) * WIDTH**0.5 + POSITIONS[:source.shape[1]]
        for layer in range(1, ENCODER_LAYERS + 1):
            memory, _ = self.attend(memory, memory, mask, f"encoder_l{layer}_self")
            memory = self.feed_forward(memory, f"encoder_l{layer}_ffn")
        x = F.pad(F.embedding(target[:, :-1].clamp(min=0), table), (0, 0, 1, 0)) * WIDTH**0.5 + POSITIONS[:target.shape[1]]
        for layer in range(1, DECODER_LAYERS + 1):
            x, attention = self.attend(self.ssru(x, f"decoder_l{layer}_rnn"), memory, mask, f"decoder_l{layer}_context")
            x = self.feed_forward(x, f"decoder_l{layer}_ffn")
        self.watch("Wemb", x)
        return F.linear(x, table, self.weights["decoder_ff_logit_out_b"][0]), attention[:, 0]


def padded(group):
    return [torch.nn.utils.rnn.pad_sequence([torch.tensor(ids) for ids in side], True, -1) for side in zip(*group)]


def batches(examples, tokens=1400):
    """One pass over the examples, in batches of similar length."""
    random.shuffle(examples)
    ordered, groups, at = sorted(examples, key=lambda e: (len(e[1]), len(e[0]))), [], 0
    while at < len(ordered):
        groups.append(padded(ordered[at:at + tokens // len(ordered[at][1])]))
        at += len(groups[-1][0])
    return groups


def links(lexicon, source, target):
    """For each target piece, how likely each source piece is its origin; near positions are preferred."""
    s, t = (torch.arange(ids.shape[1]) / (ids >= 0).sum(1, keepdim=True) for ids in (source, target))
    odds = lexicon[source[:, None], target[:, :, None]] * (-2 * (s[:, None] - t[:, :, None]).abs()).exp() * (source >= 0)[:, None]
    return odds / odds.sum(2, keepdim=True).clamp(min=1e-30) * (target >= 0)[:, :, None]


def learn_lexicon(groups, rounds=3):
    """P(target piece | source piece) from co-occurrence, by expectation-maximisation."""
    lexicon = torch.ones(PIECES, PIECES)
    for _ in range(rounds):
        counts = torch.zeros(PIECES, PIECES)
        for source, target in groups:
            counts.index_put_((source[:, None], target[:, :, None]), links(lexicon, source, target), accumulate=True)
        lexicon = counts / counts.sum(1, keepdim=True).clamp(min=1e-9)
    return lexicon


def orthogonalise(m):
    x = m / (m.norm() + 1e-7)
    x = x.T if m.shape[0] > m.shape[1] else x
    for _ in range(5):
        a = x @ x.T
        x = 3.4445 * x + (-4.775 * a + 2.0315 * a @ a) @ x
    return x.T if m.shape[0] > m.shape[1] else x


def fit(model, groups, lexicon, seconds, top_rate=3e-3):
    """Muon on the layers' matrices and Adam on the rest, for a fixed time. One head is taught to align."""
    matrices = {p: torch.zeros_like(p) for name, p in model.weights.items() if len(p) > 1 and name != "Wemb"}
    adam = torch.optim.Adam([p for p in model.weights.values() if p not in matrices], betas=(0.9, 0.98), fused=True)
    stream = itertools.chain.from_iterable(random.sample(groups, len(groups)) for _ in itertools.count())
    began = time.process_time()
    for step, (source, target) in enumerate(stream, 1):
        done = (time.process_time() - began) / seconds
        if done >= 1:
            break
        rate = top_rate * (1 - done) * min(1, step / 60)
        logits, attention = model(source, target)
        loss = F.cross_entropy(logits.flatten(0, 1), target.flatten(), ignore_index=-1)
        misalignment = -(links(lexicon, source, target) * (attention + 1e-6).log()).sum(2).mean()
        (loss + 0.1 * misalignment).backward()
        adam.param_groups[0]["lr"] = rate
        adam.step()
        adam.zero_grad()
        with torch.no_grad():
            for p, momentum in matrices.items():
                momentum.mul_(0.95).add_(p.grad)
                p -= rate * 0.2 * max(p.shape) ** 0.5 * orthogonalise(p.grad + 0.95 * momentum)
                p.grad = None
        if step % 100 == 0:
            print(f"{done:.0%} step {step} loss {loss.item():.2f}", flush=True)


@torch.no_grad()
def calibrate(model, examples):
    """Activation multipliers by Mozilla's rule, from batches of 32 sentences."""
    model.peaks, ordered = collections.defaultdict(list), sorted(examples, key=lambda e: len(e[1]))
    for at in range(0, len(ordered), 32):
        model(*padded(ordered[at:at + 32]))
    return {f"{name}_QuantMultA": [127 / (np.mean(peaks) + 1.1 * np.std(peaks))] for name, peaks in model.peaks.items()}


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("pairs", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--minutes", type=float, default=24)
    parser.add_argument("--checkpoint", type=Path, help="also keep the float weights here")
    args = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    pairs = [line.split("\t")[:2] for line in args.pairs.read_text("utf-8").split("\n") if line]
    pairs = [pair for pair in pairs if zlib.crc32(pair[0].encode()) % 100]
    vocabulary = export.train_vocabulary(itertools.chain(*random.sample(pairs, min(len(pairs), 60_000))), PIECES)
    pieces = spm.SentencePieceProcessor(model_proto=vocabulary, add_eos=True)
    examples = [(a, b) for a, b in ((pieces.encode(a), pieces.encode(b)) for a, b in pairs) if len(a) + len(b) < 100]
    groups = batches(examples)
    lexicon, model = learn_lexicon(groups), Model()
    fit(model, groups, lexicon, args.minutes * 60)
    if args.checkpoint:
        torch.save({"weights": model.weights, "lexicon": lexicon, "vocabulary": vocabulary}, args.checkpoint)
    tensors = {name: p.detach().numpy() for name, p in model.weights.items()} | calibrate(model, examples[:2048])
    shortlist = [ids[odds > 0].numpy() for odds, ids in zip(*lexicon.topk(export.BEST))]
    export.save(args.out, SHAPE, tensors, [vocabulary], shortlist)


if __name__ == "__main__":
    main()
