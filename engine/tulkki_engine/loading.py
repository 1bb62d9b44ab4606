"""From a folder to a model that is ready to run."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tulkki_engine.cancel import CancelToken
from tulkki_engine.checkpoints.config import Config
from tulkki_engine.checkpoints.firefox_folder import FirefoxFiles, firefox_files
from tulkki_engine.checkpoints.firefox_weights import FirefoxWeights
from tulkki_engine.checkpoints.marian_file import MarianFile
from tulkki_engine.checkpoints.weights import Checkpoint
from tulkki_engine.compute.backend import Backend
from tulkki_engine.compute.cores import Cores
from tulkki_engine.compute.exact import ExactBackend
from tulkki_engine.compute.prepared import PreparedFile
from tulkki_engine.model_info import model_files, read_config
from tulkki_engine.models.architecture import Network
from tulkki_engine.models.firefox import Firefox, firefox_shape
from tulkki_engine.models.marian import Marian, marian_shape
from tulkki_engine.models.t5 import T5, t5_shape, translation_tasks
from tulkki_engine.tokenizers.firefox import FirefoxTokenizer
from tulkki_engine.tokenizers.lexical_shortlist import LexicalShortlist
from tulkki_engine.tokenizers.marian import MarianTokenizer
from tulkki_engine.tokenizers.t5 import T5Tokenizer
from tulkki_engine.tokenizers.tokenizer import Tokenizer

_DEFAULT_BEAM = 4
_MAX_DEFAULT_BEAM = 32


@dataclass(frozen=True)
class LoadedModel:
    """A network with its tokenizer and the backend that holds its weights."""

    tokenizer: Tokenizer
    network: Network
    backend: Backend
    beam_size: int
    lexical_shortlist: LexicalShortlist | None = None


def load_exact(folder: Path, cancel: CancelToken) -> LoadedModel:
    return _builder(folder, cancel)(ExactBackend())


def load_int8(
    folder: Path, cores: Cores, cache_dir: Path | None, cancel: CancelToken
) -> LoadedModel:
    """Quantise, or with a `cache_dir` map the weights that an earlier call quantised."""
    from tulkki_engine.compute.int8 import Int8Backend  # the kernel is optional

    build = _builder(folder, cancel)
    if cache_dir is None:
        return build(Int8Backend(cores, {}))
    prepared = PreparedFile(cache_dir, folder, model_files(folder), cancel)
    arrays = prepared.read()
    if arrays is None:
        arrays = {}
        build(Int8Backend(cores, arrays))
        prepared.write(arrays)
        arrays = prepared.read() or arrays  # an unwritable cache only costs time
    return build(Int8Backend(cores, arrays))


def _builder(folder: Path, cancel: CancelToken) -> Callable[[Backend], LoadedModel]:
    if files := firefox_files(folder):
        return _firefox_builder(files, cancel)
    config, architecture = read_config(folder)
    tokenizer = _tokenizer(config, architecture)
    beam_size = config.whole("num_beams", 1, _MAX_DEFAULT_BEAM, _DEFAULT_BEAM)

    def build(backend: Backend) -> LoadedModel:
        checkpoint = Checkpoint(folder, cancel)
        network: Network = (T5 if architecture == "t5" else Marian)(
            config, checkpoint, backend, tokenizer.target_language_ids
        )
        checkpoint.check_no_layer_is_left()
        return LoadedModel(tokenizer, network, backend, beam_size)

    return build


def _firefox_builder(files: FirefoxFiles, cancel: CancelToken) -> Callable[[Backend], LoadedModel]:
    file = MarianFile(files.model)
    shape = firefox_shape(FirefoxWeights(file, cancel))
    sizes = shape.source_tokens, shape.target_tokens
    tokenizer, shortlist = FirefoxTokenizer(files, *sizes), None
    if files.shortlist:
        copies = tokenizer.source_vocabulary.pieces == tokenizer.target_vocabulary.pieces
        shortlist = LexicalShortlist(files.shortlist, *sizes, copies=copies)

    def build(backend: Backend) -> LoadedModel:
        weights = FirefoxWeights(file, cancel)
        network = Firefox(weights, backend)
        weights.check_no_layer_is_left()
        return LoadedModel(tokenizer, network, backend, _DEFAULT_BEAM, shortlist)

    return build


def _tokenizer(config: Config, architecture: str) -> Tokenizer:
    if architecture == "t5":
        prefixes = {target: prefix for (_, target), prefix in translation_tasks(config).items()}
        return T5Tokenizer(config.folder, t5_shape(config).target_tokens, prefixes)
    shape = marian_shape(config)
    return MarianTokenizer(config.folder, shape.source_tokens, shape.target_tokens)
