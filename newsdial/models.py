"""The pretrained models: fetched on first use, checked, and from then on found without the network."""

import hashlib
import json
import shutil
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from newsdial.errors import Problem
from newsdial.files import cache
from newsdial.language import phrase

_ADAPTERS = Path(__file__).with_name("adapters")
_MANIFEST = "manifest.json"  # the size and checksum of each file, as it was installed


@dataclass(frozen=True)
class Pretrained:
    name: str
    purpose: str
    repository: str  # on Hugging Face
    checksums: dict[str, str]  # the SHA-256 of each file, by its path there
    adapter: Path | None = None  # what lab/tuning made of it, which is merged in as it is installed

    @property
    def folder(self) -> Path:
        return cache() / "models" / self.name

    @cached_property
    def _mark(self) -> str:
        """The name of an empty file that tells which adapter was merged in."""
        return _sha256(self.adapter) if self.adapter else ""

    def is_whole(self, thorough: bool = False) -> bool:
        """Sizes are cheap enough to compare at every start. Checksums are for `setup` and `doctor`."""
        try:
            manifest = json.loads((self.folder / _MANIFEST).read_bytes())
            return (not self.adapter or self._mark in manifest) and all(
                (self.folder / name).stat().st_size == size and (not thorough or _sha256(self.folder / name) == sha256)
                for name, (size, sha256) in manifest.items()
            )
        except OSError, ValueError:
            return False

    def is_outdated(self) -> bool:
        """Whether the copy has an earlier adapter merged in."""
        return bool(self.adapter) and (self.folder / _MANIFEST).exists() and not (self.folder / self._mark).exists()

    def install(self, thorough: bool = False) -> Path:
        """Fetches the model, unless it is here and whole."""
        if not self.is_whole(thorough):
            try:
                self._replace(thorough)
            except OSError as error:
                cause = error.strerror or error
                raise Problem(
                    phrase("download.cannot_save", purpose=self.purpose, parent=self.folder.parent, cause=cause)
                ) from error
        return self.folder

    def _replace(self, thorough: bool) -> None:
        """Builds the folder aside and renames it, so that half a download is never taken for a model."""
        from filelock import FileLock

        work = self.folder.with_name(f"{self.name}.partial")
        work.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{self.folder}.lock"):
            if self.is_whole(thorough):  # another instance was fetching it
                return
            shutil.rmtree(work, ignore_errors=True)
            try:
                built = self._build(work)
                shutil.rmtree(self.folder, ignore_errors=True)
                built.rename(self.folder)
            finally:
                shutil.rmtree(work, ignore_errors=True)

    def downloaded(self, work: Path) -> Path:
        """A folder within `work`, with the files as the hub has them."""
        built = work / "model"
        built.mkdir(parents=True)
        for path in self.checksums:
            file = self._download(path, work)
            if file.suffix == ".zip":
                shutil.unpack_archive(file, built)
            else:
                file.rename(built / file.name)
        return built

    def _build(self, work: Path) -> Path:
        built = self.downloaded(work)
        if self.adapter:
            from newsdial.onnx_export import export

            export(built, self.adapter)
            (built / self._mark).touch()
        files = (file for file in built.rglob("*") if file.is_file())
        manifest = {file.relative_to(built).as_posix(): (file.stat().st_size, _sha256(file)) for file in files}
        (built / _MANIFEST).write_text(json.dumps(manifest, indent=1))
        return built

    def _download(self, path: str, work: Path) -> Path:
        from newsdial.hub import download

        # The first try may copy from Hugging Face's own cache, where the file can be damaged too.
        for afresh in (False, True):
            file = download(self.repository, path, work, self.purpose, afresh)
            if _sha256(file) == self.checksums[path]:
                return file
        raise Problem(phrase("download.checksum", purpose=self.purpose))


def _piper(name: str, network: str, configuration: str) -> Pretrained:
    path = f"en/en_US/{name}/medium/en_US-{name}-medium.onnx"
    return Pretrained(
        name,
        phrase("download.voice", name=name),
        "rhasspy/piper-voices",
        {path: network, f"{path}.json": configuration},
    )


RECOGNISER = Pretrained(
    "vosk",
    phrase("download.recogniser"),
    "rhasspy/vosk-models",
    {"en/vosk-model-small-en-us-0.15.zip": "30f26242c4eb449f948e42cb302dd7a686cb29a3423a8367f99ff41780942498"},
)
ENCODER = Pretrained(
    "minilm",
    phrase("download.encoder"),
    "Xenova/all-MiniLM-L6-v2",
    {
        "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
        "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    },
)
TAGGER = Pretrained(
    "tagger",
    phrase("download.tagger"),
    "sentence-transformers/all-MiniLM-L6-v2",
    {
        "config.json": "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
        "tokenizer.json": "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
        "model.safetensors": "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    },
    _ADAPTERS / "tagger.npz",
)
READER = Pretrained(
    "reader",
    phrase("download.reader"),
    "deepset/tinyroberta-squad2",
    {
        "config.json": "7ce4cd7a367750fda5a31ac623632463a07f853fc65b1079c27ff4e8bb52ad67",
        "tokenizer.json": "33465117406b9007673e8ba283f7f1383d9b5094df947481af60eec94ed7d7bd",
        "model.safetensors": "39955cbf5f636762a2ef642b718c8c6e172d153c94a13de40b37efd00822cd80",
    },
    _ADAPTERS / "reader.npz",
)
VOICES = {  # best first
    "ljspeech": _piper(
        "ljspeech",
        "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22",
        "141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860",
    ),
    "john": _piper(
        "john",
        "789c6c875726e627ddee93d51d8727859abe9c091c3d141591f4b83c2072e988",
        "af60f177b6b550f3d7a302720c0fb89e7f94a82b5dca464775ef63b1c69ba09a",
    ),
}


def recogniser(folder: Path | None) -> Path:
    """The Vosk model in the folder that the listener named, or else the standard one."""
    if folder is None:
        try:
            return RECOGNISER.install() / "vosk-model-small-en-us-0.15"
        except Problem as problem:
            raise Problem(phrase("vosk.or_name_one", problem=problem)) from problem
    # Unpacking a model often leaves it one folder deeper than expected.
    for acoustic_model in (folder / "am" / "final.mdl", *sorted(folder.glob("*/am/final.mdl"))):
        if acoustic_model.is_file():
            return acoustic_model.parent.parent
    raise Problem(phrase("vosk.not_there", folder=folder))


def voice(name: str, download: bool = True) -> Path | None:
    """The voice's ONNX file, with its configuration beside it; None if it cannot be had."""
    folder = _optional(VOICES[name], download)
    return folder and folder / f"en_US-{name}-medium.onnx"


def encoder(download: bool = True) -> tuple[Path, Path] | None:
    """The sentence encoder's ONNX file and its tokenizer; None if they cannot be had."""
    folder = _optional(ENCODER, download)
    return (folder / "model_quantized.onnx", folder / "tokenizer.json") if folder else None


def tagger(download: bool = True) -> Path | None:
    """The transformer tagger's folder; None if it cannot be had."""
    return _optional(TAGGER, download)


def _optional(model: Pretrained, download: bool) -> Path | None:
    if download:
        with suppress(Problem):
            return model.install()
        return None
    return model.folder if model.is_whole() else None


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
