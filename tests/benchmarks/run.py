"""Times Eigenfaces through the command line and the window, beside its peers. See docs/performance.md."""
import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# Importing cv2 points the loader at its own Qt and OpenBLAS, which the programs under test must not get.
ENVIRONMENT = dict(os.environ)

import inputs  # noqa: E402

HERE = Path(__file__).resolve().parent
Word = str | Path
# Settings that are meant for the system's OpenBLAS would slow the one that NumPy brings.
PYTHON: list[Word] = ["env", "-u", "OPENBLAS_CORETYPE", "-u", "OPENBLAS_L2_SIZE", sys.executable]


@dataclass
class Run:
    seconds: float
    megabytes: float
    figures: dict[str, Any]

    def __str__(self) -> str:
        accuracy = f", {self.figures['accuracy']:.1%} right" if "accuracy" in self.figures else ""
        variance = f", {self.figures['variance']:.2%} of the variance" if "variance" in self.figures else ""
        return f"{self.seconds:.3f} s, {self.megabytes:.0f} MB{accuracy}{variance}"


def once(command: list[Word]) -> Run:
    # GNU time reports the peak memory: a child of this process would start from this process's peak.
    with tempfile.NamedTemporaryFile("r") as report:
        started = time.perf_counter()
        done = subprocess.run(["time", "-f", "%M", "-o", report.name, *command],
                              capture_output=True, text=True, env=ENVIRONMENT)
        seconds = time.perf_counter() - started
        if done.returncode != 0:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
        figures = json.loads(done.stdout.splitlines()[0])
        inner = figures.get("seconds")
        return Run(inner if isinstance(inner, float) else seconds, int(report.read()) / 1024, figures)


def timed(command: list[Word]) -> Run:
    """The median of five runs if they are short. A program that reports its own seconds is taken at its word."""
    started = time.perf_counter()
    runs = [once(command)]
    if time.perf_counter() - started < 3:
        runs += [once(command) for _ in range(4)]
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def show(label: str, value: object) -> None:
    print(f"  {label:<50} {value}", flush=True)


def compare(label: str, ours: Run, peer: Run) -> None:
    show(label, f"{ours}: {peer.seconds / ours.seconds:.2f}x the speed, {ours.megabytes / peer.megabytes:.2f}x the memory")


def show_all(run: Run, unit: str = "") -> None:
    for name, value in run.figures.items():
        show(name, f"{value:.1f} {unit}")
    show("Peak memory", f"{run.megabytes:.0f} MB")


@dataclass
class Bench:
    build: Path
    data: Path
    scratch: Path
    dlib_python: Path

    def cli(self, *words: Word) -> list[Word]:
        return [self.build / "eigenfaces-cli", *words, "--json"]

    def stage(self, *words: Word) -> list[Word]:
        return [self.build / "bench-stages", *words]

    def window(self, *words: Word) -> list[Word]:
        return [self.build / "bench-window", *words]

    def peer(self, name: str, *words: Word) -> list[Word]:
        weights = next(self.build.rglob("yunet.onnx"))
        return [*PYTHON, HERE / "peer.py", weights, self.data / name / "train", self.data / name / "test", *words]

    def library(self, folder: str) -> Path:
        path = self.scratch / (folder.replace("/", "-") + ".eigenfaces")
        if not path.exists():
            once(self.cli("train", self.data / folder, "-o", path))
        return path

    def copy_of(self, folder: str) -> Path:
        return Path(shutil.copy(self.library(folder), self.scratch / "copy.eigenfaces"))

    def test_photos(self, name: str) -> list[Path]:
        return sorted((self.data / name / "test").glob("*/*"))

    def newcomer(self) -> Path:
        """Ten photos of someone who is not in Pins."""
        folder = self.scratch / "newcomer"
        for half in ("train", "test"):
            shutil.copytree(self.data / "orl" / half / "s1", folder / half, dirs_exist_ok=True)
        return folder


def pipeline(bench: Bench) -> None:
    """From photos to accuracy, beside peer.py"""
    for name in ("orl", "yale", "lfw", "pins"):
        peer = timed(bench.peer(name, "--tuned"))
        show(f"{name}: peer.py --tuned", peer)
        for method in ("texture", "svm"):
            compare(f"{name}: {method}", timed(bench.cli("evaluate", bench.data / name, "--method", method)), peer)
    for stage, seconds in once(bench.stage("import", bench.data / "pins")).figures.items():
        show(f"pins: {stage} alone", f"{seconds:.2f} s")
    for size, ratio in once(bench.stage("network", bench.test_photos("pins")[0])).figures.items():
        show(f"YuNet at {size}", f"{ratio:.1f}x the speed of cv::dnn")


def neural(bench: Bench) -> None:
    """From photos to accuracy on eight Pins people, beside peer_neural.py"""
    subset = bench.scratch / "subset"
    for half in ("train", "test"):
        for person in sorted((bench.data / "pins" / half).iterdir())[:8]:
            shutil.copytree(person, subset / half / person.name, copy_function=os.symlink)
    arguments: list[Word] = ["evaluate", subset / "train", "--test", subset / "test"]
    peer = once([*PYTHON[:-1], bench.dlib_python, HERE / "peer_neural.py", *arguments])
    show("peer_neural.py", peer)
    compare("neural", timed(bench.cli(*arguments)), peer)
    show("texture", timed(bench.cli(*arguments, "--method", "texture")))


def pca(bench: Bench) -> None:
    """PCA, beside scikit-learn's fastest solver and cv::PCA"""
    pixels = bench.scratch / "pixels"
    for directory, count, solvers in (("orl", "150", ["full", "randomized"]),
                                      ("pins/train", "150", ["randomized"]),
                                      ("pins/train", "2000", ["covariance_eigh"])):
        ours = timed(bench.stage("pca", bench.library(directory), pixels, count))
        peers = {name: timed([*PYTHON, HERE / "peer_pca.py", pixels, name, count]) for name in solvers}
        if directory == "orl":  # It takes hours on Pins.
            peers["cv::PCA"] = timed(bench.stage("opencv-pca", bench.library(directory)))
        for name, peer in peers.items():
            show(f"{directory}, K = {count}: {name}", peer)
        compare(f"{directory}, K = {count}: ours", ours, min(peers.values(), key=lambda run: run.seconds))


def recognisers(bench: Bench) -> None:
    """From aligned faces to names, beside cv::face in C++"""
    for name in ("orl", "yale"):
        libraries = bench.library(f"{name}/train"), bench.library(f"{name}/test")
        for method, theirs in (("classic", "cv-eigen"), ("fisher", "cv-fisher"), ("texture", "cv-lbph")):
            peer = timed(bench.stage("recognise", theirs, *libraries))
            show(f"{name}: {theirs}", peer)
            compare(f"{name}: {method}", timed(bench.stage("recognise", method, *libraries)), peer)


def commands(bench: Bench) -> None:
    """Whole processes, with the Pins library"""
    photos = bench.test_photos("pins")
    folder = bench.scratch / "growing"
    shutil.copytree(bench.data / "pins" / "train", folder, copy_function=os.symlink)
    library = bench.scratch / "growing.eigenfaces"
    first = once(bench.cli("train", folder, "-o", library))
    show("train", first)
    for photo in photos[::len(photos) // 100][:100]:
        (folder / photo.parent.name / photo.name).symlink_to(photo)
    compare("train again with 100 new photos", once(bench.cli("train", folder, "-o", library)), first)
    show("identify a small photo", timed(bench.cli("identify", library, photos[0])))
    show("identify 12 megapixels",
         timed(bench.cli("identify", library, inputs.phone_photo(photos[0], bench.scratch / "phone.jpg"))))
    batch = once(bench.cli("identify", library, *photos[:1000]))
    evaluation = once(bench.cli("evaluate", bench.data / "pins"))
    seconds_per_photo = evaluation.seconds / (evaluation.figures["trained"] + evaluation.figures["tested"])
    show("evaluate", evaluation)
    show("identify 1,000 photos", f"{batch}: {batch.seconds / 1000 / seconds_per_photo:.2f}x evaluate's time a photo")
    show("verify", timed(bench.cli("verify", library, photos[0].parent.name, photos[0])))
    show("compare", timed(bench.cli("compare", photos[0], photos[1])))
    show("reconstruct", timed(bench.cli("reconstruct", library, photos[0], "-o", bench.scratch / "rebuilt.png")))
    show("export", once(bench.cli("export", library, "-o", bench.scratch / "exported")))
    show("enroll ten photos", once(bench.cli("enroll", library, "Newcomer", bench.newcomer())))
    show("remove a person", once(bench.cli("remove", library, "Newcomer")))


def many_people(bench: Bench) -> None:
    """Libraries of one photo each, up to the limit. Each Pins photo stands for a person"""
    photos = sorted((bench.data / "pins" / "train").glob("*/*"))
    for count in (1500, 3000, 6000):
        directory = bench.scratch / f"people-{count}"
        for index, photo in enumerate(photos[::len(photos) // count][:count]):
            (directory / f"Person {index}").mkdir(parents=True)
            (directory / f"Person {index}" / photo.name).symlink_to(photo)
        library = directory.with_suffix(".eigenfaces")
        show(f"train {count} people", once(bench.cli("train", directory, "-o", library, "--layout", "folders")))
        show("identify", timed(bench.cli("identify", library, bench.test_photos("pins")[0])))


def window(bench: Bench) -> None:
    """The real window, with all of Pins"""
    show("Start to painted gallery, sample", timed(bench.window("start")))
    show("Start to painted gallery, Pins", timed(bench.window("start", bench.library("pins"))))
    large = [inputs.phone_photo(photo, bench.scratch / f"phone-{number}.jpg")
             for number, photo in enumerate(bench.test_photos("pins")[::700])]
    decoding = 1000 * statistics.median(once(bench.stage("decode", photo)).seconds for photo in large)
    answers = once(bench.window("answers", bench.copy_of("pins"), bench.newcomer(), *large)).figures
    show("Open the library", f"{answers['open']:.0f} ms")
    show("Identify 12 megapixels", f"{answers['identify']:.0f} ms: {answers['identify'] / decoding:.2f}x decoding it")
    show("Enrol a person, until they are named", f"{answers['enrol']:.0f} ms")
    show("Idle", f"{answers['idle']:.2f} ms of processor time a second")
    for scale in (1, 2):
        show_all(once(["env", f"QT_SCALE_FACTOR={scale}", *bench.window("frames", bench.library("pins"))]),
                 f"ms a frame at the 99th percentile, at {scale}x")


def album(bench: Bench) -> None:
    """Scanning, grouping and naming an album"""
    directory = bench.scratch / "phone"
    directory.mkdir()
    large = [inputs.phone_photo(photo, directory / f"IMG_{number}.jpg")
             for number, photo in enumerate(bench.test_photos("pins")[::110])]
    decoding = len(large) * statistics.median(once(bench.stage("decode", photo)).seconds for photo in large[:5])
    scan = once(bench.cli("scan", bench.scratch / "phone.eigenfaces", directory, "--threads", "1"))
    show(f"scan {len(large)} photos of 12 megapixels", f"{scan}: {scan.seconds / decoding:.2f}x decoding them")
    library = bench.scratch / "album.eigenfaces"
    for label in ("scan Pins", "scan it again"):
        show(label, once(bench.cli("scan", library, bench.data / "pins")))
    show("Group ten times its embeddings", once([bench.build / "bench-album", "grouping", library, "10"]))
    show_all(once([bench.build / "bench-album", "naming", library]), "ms")


def long_work(bench: Bench) -> None:
    """The window while it imports, refits and evaluates Pins"""
    show_all(once(bench.window("long-work", bench.data / "pins", "0.1", "0.4", "0.6", "0.7", "0.8")))


def live(bench: Bench) -> None:
    """Ten minutes of looped video, then 100 starts and stops, with the Pins library"""
    show_all(once(bench.window("live", bench.library("pins"), bench.data / "video.mp4", "600", "100")))


def timeline(bench: Bench) -> None:
    """Who appears when in the video, with the Pins library"""
    show_all(once(bench.window("timeline", bench.library("pins"), bench.data / "video.mp4")))


def ten_times(bench: Bench) -> None:
    """Ten distorted copies of every person in Pins, beside Pins itself, by texture"""
    folder = inputs.multiplied(bench.data / "pins", bench.data / "pins-x10", 10)
    before, ten, after = (once(bench.cli("evaluate", each, "--method", "texture"))
                          for each in (bench.data / "pins", folder, bench.data / "pins"))
    one = min(before, after, key=lambda run: run.seconds)
    show("Pins, the faster of a run before and one after", one)
    show("Ten copies", f"{ten}: {ten.seconds / one.seconds:.1f}x the time")
    library = bench.scratch / "ten.eigenfaces"
    show("train on all of them", once(bench.cli("train", folder, "-o", library, "--method", "texture")))
    show("Start to painted gallery", timed(bench.window("start", library)))
    show_all(once(bench.window("frames", library)), "ms a frame at the 99th percentile")
    library.unlink()
    show_all(once(bench.window("long-work", folder, "0.2")))


def main() -> None:
    parts: dict[str, Callable[[Bench], None]] = {
        part.__name__.replace("_", "-"): part
        for part in (pipeline, neural, pca, recognisers, commands, many_people, window, album, long_work, live,
                     timeline, ten_times)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds pins, orl, yale and lfw, each with train and test, and video.mp4")
    parser.add_argument("--build", type=Path, default=HERE.parents[1] / "build" / "release")
    parser.add_argument("--dlib-python", type=Path, default=sys.executable, help="a Python with face_recognition")
    parser.add_argument("--only", nargs="+", choices=list(parts), default=list(parts))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments.build.resolve(), arguments.data.resolve(), Path(scratch), arguments.dlib_python)
        for name in arguments.only:
            print(parts[name].__doc__, flush=True)
            parts[name](bench)


if __name__ == "__main__":
    main()
