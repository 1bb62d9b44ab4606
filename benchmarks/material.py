"""The models and sentences that the comparisons run on. Made once, under `--work`."""

import argparse
import json
import os
import platform
import shutil
from importlib.metadata import version
from pathlib import Path

ROOT = Path(__file__).parent.parent
SMALL_MODELS = ROOT / "tests" / "models"
T5_PREFIX = "translate English to German: "


def arguments(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--data",
        type=Path,
        default=os.environ.get("TULKKI_TEST_DATA"),
        required="TULKKI_TEST_DATA" not in os.environ,
        help="the folder with sentences/ and tokenizers/ (see docs/development.md)",
    )
    parser.add_argument("--work", type=Path, default=ROOT / "build" / "benchmarks")
    return parser


def sentence_pairs(data: Path, name: str) -> list[tuple[str, str]]:
    lines = (data / "sentences" / f"{name}.tsv").read_text("utf-8").splitlines()
    return [(line.split("\t")[0], line.split("\t")[1]) for line in lines]


def test_sets(data: Path, work: Path, news: int) -> dict[str, tuple[Path, str | None, list]]:
    """By name: a trained model, its target token, and sentences with their references."""
    german, french = (sentence_pairs(data, f"tatoeba.en-{code}") for code in ("de", "fr"))
    articles = sentence_pairs(data, "newstest2014.en-de")
    return {
        "en-de, Tatoeba": (SMALL_MODELS / "en-de", None, german),
        "de-en, Tatoeba": (SMALL_MODELS / "de-en", None, [pair[::-1] for pair in german]),
        "en-mul to German, Tatoeba": (SMALL_MODELS / "en-mul", "deu", german),
        "en-mul to French, Tatoeba": (SMALL_MODELS / "en-mul", "fra", french),
        "en-de, news": (SMALL_MODELS / "en-de", None, articles),
        "t5-small, news": (t5_small(work), "de", articles[:news]),
    }


def t5_small(work: Path) -> Path:
    folder = work / "t5-small"
    if not (folder / "model.safetensors").exists():
        from huggingface_hub import snapshot_download

        files = ["config.json", "*_config.json", "tokenizer.json", "spiece.model", "*.safetensors"]
        snapshot_download("google-t5/t5-small", local_dir=folder, allow_patterns=files)
    return folder


def random_marian(tokenizer: Path, folder: Path, half: bool = False, **changes: object) -> Path:
    """A real model's vocabulary and size with random weights, saved by transformers."""
    if (folder / "model.safetensors").exists():
        return folder
    import torch
    from transformers import MarianConfig, MarianMTModel

    torch.manual_seed(0)
    settings = json.loads((tokenizer / "config.json").read_text()) | changes
    model = MarianMTModel(MarianConfig(**settings))
    with torch.no_grad():
        for name, parameter in model.named_parameters():
            if name.endswith("bias") or "layer_norm" in name:
                parameter += 0.05 * torch.randn_like(parameter)
        model.final_logits_bias.normal_(std=0.1)
        model.final_logits_bias[0, settings["pad_token_id"]] = 0
        model.get_decoder().embed_tokens.weight[settings["pad_token_id"]] = 0
    model.to(torch.float16 if half else torch.float32).save_pretrained(folder)
    for name in ("source.spm", "target.spm", "vocab.json", "tokenizer_config.json"):
        shutil.copyfile(tokenizer / name, folder / name)
    return folder


def transformers_pair(folder: Path):
    """The tokenizer and float32 model, with the output layer tied as Marian ties it."""
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder, dtype=torch.float32).eval()
    if model.config.tie_word_embeddings:
        model.lm_head.weight = model.get_decoder().embed_tokens.weight
    model.generation_config.update(
        forced_eos_token_id=None,
        max_length=None,
        renormalize_logits=True,
        bad_words_ids=[[model.config.pad_token_id]],
    )
    return transformers.AutoTokenizer.from_pretrained(folder), model


def ctranslate2_model(folder: Path, work: Path, precision: str) -> Path:
    converted = work / f"{folder.name}.ctranslate2-{precision}"
    if not (converted / "model.bin").exists():
        from ctranslate2.converters import TransformersConverter

        TransformersConverter(str(folder)).convert(str(converted), None, precision, force=True)
    return converted


def give_shortlist(folder: Path, converted: Path) -> None:
    """Writes Tulkki's shortlist as the tokens that CTranslate2's `use_vmap` always allows."""
    from tulkki_engine.tokenizers.marian import MarianTokenizer

    size = json.loads((folder / "config.json").read_text())["vocab_size"]
    tokenizer = MarianTokenizer(folder, size, size)
    pieces = tokenizer.pieces(tokenizer.target_language_ids())
    (converted / "vmap.txt").write_text("\t" + " ".join(pieces) + "\n", "utf-8")


def print_table(header: list[str], rows: list[list[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()


def print_setting(*packages: str) -> None:
    from tulkki_engine import kernel_name  # not in the peer's process, which imports this module

    processor = platform.processor()
    if (info := Path("/proc/cpuinfo")).exists():
        names = [line for line in info.read_text().splitlines() if line.startswith("model name")]
        processor = names[0].partition(": ")[2] if names else processor
    versions = ", ".join(f"{package} {version(package)}" for package in packages)
    processor += f" ({kernel_name()})"
    print(f"{processor}, {os.cpu_count()} cores, Python {platform.python_version()}, {versions}\n")
