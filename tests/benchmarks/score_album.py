"""Shuffles a folder-per-person set into an album, scans it, and prints the BCubed precision and recall of the groups."""
import argparse
import json
import random
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any


def draw_photos(arguments: argparse.Namespace) -> list[Path]:
    generator = random.Random(arguments.seed)
    people = [sorted(directory.iterdir()) for directory in sorted(arguments.dataset.iterdir()) if directory.is_dir()]
    if arguments.half is not None:
        people = people[arguments.half::2]
    generator.shuffle(people)
    if arguments.people:
        frequent = sorted(people, key=lambda photos: -min(len(photos), arguments.photos))[:arguments.people]
        others = [photos[:1] for photos in people if photos not in frequent][:arguments.passers_by]
        people = [photos[:arguments.photos] for photos in frequent] + others
    album = [photo for photos in people for photo in photos]
    generator.shuffle(album)
    return album


def run_cli(cli: Path, *words: str | Path) -> list[dict[str, Any]]:
    output = subprocess.run([cli, *words, "--json"], check=True, stdout=subprocess.PIPE, text=True).stdout
    return [json.loads(line) for line in output.splitlines()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cli", type=Path)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--people", type=int, help="draw this many people; without it, every photo is taken")
    parser.add_argument("--photos", type=int, default=8, help="at most, of each drawn person")
    parser.add_argument("--passers-by", type=int, default=300, help="further people with one photo each")
    parser.add_argument("--half", type=int, choices=(0, 1), help="only every second person")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="make the album and its library in this new directory")
    arguments = parser.parse_args()
    photos = draw_photos(arguments)
    with tempfile.TemporaryDirectory() as scratch:
        directory = (arguments.keep or Path(scratch)).absolute()
        (directory / "album").mkdir(parents=True)
        persons = {}
        for index, photo in enumerate(photos):
            link = directory / "album" / f"IMG_{index:06}{photo.suffix}"
            link.symlink_to(photo.resolve())
            persons[str(link)] = photo.parent.name
        library = directory / "album.eigenfaces"
        seconds = []
        for _ in range(2):
            started = time.perf_counter()
            run_cli(arguments.cli, "scan", library, directory / "album")
            seconds.append(round(time.perf_counter() - started, 2))
        faces = run_cli(arguments.cli, "faces", library)

    # Only a photo's main face, its first, has a known person. A photo without a grouped face is a group of its own.
    groups: dict[str, int | str] = {photo: photo for photo in persons}
    for face in reversed(faces):
        groups[face["photo"]] = face["cluster"] or face["photo"]
    pairs = [(persons[photo], groups[photo]) for photo in persons]
    pair_sizes, person_sizes, group_sizes = Counter(pairs), Counter(persons.values()), Counter(groups.values())
    print(json.dumps({
        "photos": len(pairs), "faces": len(faces), "scan_seconds": seconds[0], "rescan_seconds": seconds[1],
        "precision": round(sum(pair_sizes[pair] / group_sizes[pair[1]] for pair in pairs) / len(pairs), 4),
        "recall": round(sum(pair_sizes[pair] / person_sizes[pair[0]] for pair in pairs) / len(pairs), 4)}))


if __name__ == "__main__":
    main()
